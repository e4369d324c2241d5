package diff

import (
	"context"
	"slices"

	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/starter"
)

// Two bare trees are compared on one release of Nav2. If neither tells which, a proof must hold on each.

func isOpen(world *starter.Free) bool { return world.Release().Other != "" }

func isTold(world *starter.Free) bool { return world.Release().IsTold }

// firstRelease is the release that a tree tells, or else the likeliest for one that leaves it open.
func (p *Pair) firstRelease() string {
	for _, test := range []func(*starter.Free) bool{isTold, isOpen} {
		if at := slices.IndexFunc(p.asGiven, test); at >= 0 {
			return p.asGiven[at].Release().Taken
		}
	}
	return ""
}

// withOpenRelease returns a tree that acts by a release which neither tree tells, or nil.
func (p *Pair) withOpenRelease() *starter.Free {
	at := slices.IndexFunc(p.asGiven, isOpen)
	if at < 0 || slices.ContainsFunc(p.asGiven, isTold) {
		return nil
	}
	return p.asGiven[at]
}

// worldsOn has each tree that leaves its release open follow the one given.
func (p *Pair) worldsOn(release string) ([]*starter.Free, error) {
	worlds := slices.Clone(p.asGiven)
	for i, side := range p.sides() {
		if !isOpen(worlds[i]) || worlds[i].Release().Taken == release {
			continue
		}
		world, err := starter.NewFreeOn(p.loader, side.Path, format.Robot{Nav2: release})
		if err != nil {
			return nil, err
		}
		worlds[i] = world
	}
	return worlds, nil
}

// compareOnEachRelease warns which release it followed, unless it has a proof for both.
func (p *Pair) compareOnEachRelease(ctx context.Context, bounds explore.Options, open *starter.Free) (Result, error) {
	followed := open.Release().Taken
	r, err := p.compareAtAnyStep(ctx, bounds)
	if err == nil && r.Same && !p.haveSameNodes() {
		followed = open.Release().Other
		r, err = p.compareOn(ctx, bounds, followed)
	}
	if !r.Same {
		p.Warnings = append(p.Warnings, open.ReleaseWarning(followed)...)
	}
	return r, err
}

func (p *Pair) compareOn(ctx context.Context, bounds explore.Options, release string) (Result, error) {
	if err := p.loadTreesOn(release); err != nil {
		return Result{}, err
	}
	if err := p.unite(); err != nil {
		return Result{}, err
	}
	return p.compareAtAnyStep(ctx, bounds)
}
