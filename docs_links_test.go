package rehearse_test

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	codeSpan = regexp.MustCompile("`[^`]*`")
	// linkTarget matches the target of both [text](target) and [label]: target.
	linkTarget  = regexp.MustCompile(`(?m)(?:\]\(|^\[[^\]]+\]: +)([^)\s]+)`)
	heading     = regexp.MustCompile(`(?m)^#+ +(.*\S)`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

// checkLinks checks that each link in a page's prose leads to a file and, if it names one, to a heading.
func checkLinks(pagePath, prose string) error {
	var errs []error
	for _, match := range linkTarget.FindAllStringSubmatch(codeSpan.ReplaceAllString(prose, ""), -1) {
		target := match[1]
		if err := checkLink(pagePath, target); err != nil {
			errs = append(errs, fmt.Errorf("the link to %s is broken: %w", target, err))
		}
	}
	return errors.Join(errs...)
}

func checkLink(pagePath, target string) error {
	link, err := url.Parse(target)
	if err != nil {
		return err
	}
	if link.IsAbs() {
		return nil // The tests use no network.
	}
	path := pagePath
	if link.Path != "" {
		path = filepath.Join(filepath.Dir(pagePath), link.Path)
	}
	if _, err := os.Stat(path); err != nil {
		return err
	}
	if link.Fragment == "" {
		return nil
	}
	page, err := parseMarkdown(read(path))
	if err != nil {
		return err
	}
	anchors := anchorsOf(page)
	if !slices.Contains(anchors, link.Fragment) {
		return fmt.Errorf("no heading has that anchor; there are %v", anchors)
	}
	return nil
}

// anchorsOf names a page's headings as GitHub does. Repeats of "JSON" are json, json-1, json-2.
func anchorsOf(page markdown) []string {
	var anchors []string
	uses := map[string]int{}
	for _, match := range heading.FindAllStringSubmatch(page.prose, -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(match[1]), "")
		anchor := strings.ReplaceAll(words, " ", "-")
		if uses[anchor] == 0 {
			anchors = append(anchors, anchor)
		} else {
			anchors = append(anchors, fmt.Sprintf("%s-%d", anchor, uses[anchor]))
		}
		uses[anchor]++
	}
	return anchors
}
