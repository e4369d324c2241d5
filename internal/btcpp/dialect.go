package btcpp

import (
	"slices"
	"strings"
)

// Version is a major version of the library.
type Version int

// The versions.
const (
	// NoVersion is for a scenario file that names none: version 4's nodes, with no blackboard and no scripts.
	NoVersion Version = 0
	Version3  Version = 3
	Version4  Version = 4
)

// Release is a release of Nav2, named after its release of ROS 2.
type Release string

// The releases.
const (
	Humble  Release = "humble"
	Jazzy   Release = "jazzy"
	Kilted  Release = "kilted"
	Lyrical Release = "lyrical"
)

var releaseNames = []string{string(Humble), string(Jazzy), string(Kilted), string(Lyrical)}

func (r Release) version() Version {
	if r == Humble {
		return Version3
	}
	return Version4
}

// dialect is the rules that a tree is read and run by.
type dialect struct {
	version Version
	nav2    Release
}

// newDialect fills in whichever of the two is left out.
func newDialect(version Version, nav2 Release) dialect {
	switch {
	case nav2 != "":
		return dialect{nav2.version(), nav2}
	case version == Version3:
		return dialect{version, Humble}
	}
	return dialect{version, Lyrical}
}

func (d dialect) hasBlackboard() bool { return d.version != NoVersion }

// libraryName names the library in a message.
func (d dialect) libraryName() string {
	if d.version == Version3 {
		return "BehaviorTree.CPP 3.8"
	}
	return "BehaviorTree.CPP 4.10"
}

// keyOf returns the blackboard key that an attribute refers to, or "" for a literal.
func (d dialect) keyOf(a attribute) string {
	value := a.value
	switch d.version {
	case NoVersion:
		value = strings.TrimSpace(value)
		if value == "=" || value == "{=}" {
			return a.name
		}
	case Version3:
		if value == "=" {
			return a.name
		}
		value = strings.TrimPrefix(value, "$")
	case Version4:
		if value == "{=}" {
			return a.name
		}
	}
	return insideBraces(value)
}

func insideBraces(value string) string {
	if len(value) < len("{k}") || value[0] != '{' || value[len(value)-1] != '}' {
		return ""
	}
	return value[1 : len(value)-1]
}

// failsWhenFresh is Nav2's conditions that take their baseline on the first call after a reset, and fail.
var failsWhenFresh = []string{"GoalUpdated", "TimeExpired", "DistanceTraveled"}

// remembers is Nav2's conditions that compare with a baseline, which their own calls move.
var remembers = append([]string{"GlobalUpdatedGoal", "PathExpiringTimer"}, failsWhenFresh...)

// nav2Selectors is Nav2's actions that only copy a setting to the blackboard.
var nav2Selectors = []string{
	"ControllerSelector", "GoalCheckerSelector", "PathHandlerSelector",
	"PlannerSelector", "ProgressCheckerSelector", "SmootherSelector",
}

// asksOnce reports whether one of Nav2's conditions is about an error that has happened, and so cannot stop holding.
func asksOnce(id string) bool {
	return strings.HasSuffix(id, "RecoveryHelp") || id == "AreErrorCodesPresent"
}

// nav2Conditions has, for each of Nav2's conditions, the releases that have it.
// Kilted's IsStopped is left out, as it can answer running.
var nav2Conditions = func() map[string][]Release {
	all := []Release{Humble, Jazzy, Kilted, Lyrical}
	sinceJazzy := []Release{Jazzy, Kilted, Lyrical}
	return map[string][]Release{
		"DistanceTraveled":             all,
		"GlobalUpdatedGoal":            all,
		"GoalReached":                  all,
		"GoalUpdated":                  all,
		"InitialPoseReceived":          all,
		"IsBatteryCharging":            all,
		"IsBatteryLow":                 all,
		"IsStuck":                      all,
		"PathExpiringTimer":            all,
		"TimeExpired":                  all,
		"TransformAvailable":           all,
		"IsPathValid":                  {Humble, Jazzy, Kilted},
		"AreErrorCodesPresent":         sinceJazzy,
		"ArePosesNear":                 sinceJazzy,
		"WouldAControllerRecoveryHelp": sinceJazzy,
		"WouldAPlannerRecoveryHelp":    sinceJazzy,
		"WouldASmootherRecoveryHelp":   sinceJazzy,
		"WouldARouteRecoveryHelp":      {Kilted, Lyrical},
		"IsGoalNearby":                 {Lyrical},
		"IsWithinPathTrackingBounds":   {Lyrical},
	}
}()

// knowsCondition reports whether a leaf is known to be a condition without a model.
func (d dialect) knowsCondition(id string) bool {
	if d.version == NoVersion {
		return id == "ScriptCondition" || id == "WasEntryUpdated"
	}
	return slices.Contains(nav2Conditions[id], d.nav2)
}
