package btcpp_test

import (
	"math/rand/v2"
	"testing"

	"github.com/rehearse/rehearse/internal/btcpp"
	"github.com/rehearse/rehearse/internal/shape"
)

// FuzzXML checks that any text is refused with a position, or gives a tree that keeps the promises a proof needs.
func FuzzXML(f *testing.F) {
	rng := rand.New(rand.NewPCG(1, 3))
	for range 20 {
		f.Add(randomFile(rng, oneOf(rng, once, version3, version4))["t.xml"], rng.IntN(2) == 0)
	}
	f.Add(document(`<SubTree ID="S" _autoremap="1"/>`, subtree("S", loop("{n}")), modelOfS,
		`<include path="i.xml"/>`)["t.xml"], false)
	f.Add(`<?xml version="1.0"?><!DOCTYPE root [<!ENTITY a "b">]><!-- -- --><root><BehaviorTree>`+
		`<a:B c='&lt; &&'><![CDATA[<]]></a:B></BehaviorTree></root>`, true)
	f.Fuzz(func(t *testing.T, text string, bare bool) {
		// A bare tree takes its version from its text.
		options := btcpp.Options{ExactlyOnce: bare, Guess: bare}
		tree, errs, _ := files{"t.xml": text, "i.xml": root(subtree("I", "<A/>"))}.load(options)
		if (tree == nil) == (len(errs) == 0) {
			t.Fatalf("want a tree or errors, got %v and %v", tree, errs)
		}
		for _, err := range errs {
			if err.Pos.Line == 0 {
				t.Fatalf("no position: %v", err)
			}
		}
		if tree != nil && len(tree.Nodes) <= 100 {
			checkPromises(t, tree)
		}
	})
}

func checkPromises(t *testing.T, tree *shape.Tree) {
	if difference := firstDifference(tree, 1); difference != "" {
		t.Fatal(difference)
	}
	for i, seen := range outcomesSeen(tree, 1) {
		if lacks := seen &^ tree.Nodes[i].Can; lacks != 0 {
			t.Fatalf("%s is said to lack the outcomes %b", tree.Title(i), lacks)
		}
	}
}
