// Package btlog reads the .btlog file that BehaviorTree.CPP's FileLogger2 writes.
//
// The file is a text that names it and a version byte, the length of some XML (4 bytes) and that XML, the time at
// which the logger was made (8 bytes), and then records of 9 bytes: microseconds since then (6 bytes), a node's UID
// (2 bytes), and its new stored status. Numbers are little-endian. There is no count and no end mark.
package btlog

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/rehearse/rehearse/internal/shape"
)

// Magic begins every file.
const Magic = "BTCPP4-FileLogger2"

const (
	version    = 1
	maxXMLSize = 16 << 20
	recordSize = 9
)

// Idle is the stored status of a node that has been reset.
const Idle shape.Status = 0

var statuses = [...]shape.Status{Idle, shape.Running, shape.Success, shape.Failure}

// Log is a file that has been read.
type Log struct {
	Tree    *Tree
	Records []Record
	// IsCut says that it ends within a record.
	IsCut bool
	// BackwardJumps is how often its clock was set back. The records' times leave those jumps out.
	BackwardJumps int
}

// Record is a change of a node's stored status.
type Record struct {
	Time           time.Duration // since the first record
	Node           int32         // depth first, from 0
	Before, Status shape.Status
}

// IsHalt reports whether the node was stopped while it ran.
func (r Record) IsHalt() bool { return r.Before == shape.Running && r.Status == Idle }

var errCut = errors.New("the log is cut short before its first record")

// Read reads a file as far as it goes.
func Read(data []byte) (*Log, error) {
	const xmlStart, timeSize = len(Magic) + 5, 8
	switch {
	case len(data) < xmlStart || !bytes.HasPrefix(data, []byte(Magic)):
		return nil, errCut
	case data[len(Magic)] != version:
		return nil, fmt.Errorf("the log has version %d, and this release reads version %d", data[len(Magic)], version)
	}
	size := int64(binary.LittleEndian.Uint32(data[len(Magic)+1:]))
	switch {
	case size > maxXMLSize:
		return nil, fmt.Errorf("the log is damaged, or its tree is over the limit of %d MiB", maxXMLSize>>20)
	case int64(len(data)) < int64(xmlStart)+size+timeSize:
		return nil, errCut
	}
	xmlEnd := xmlStart + int(size)
	tree, err := readTree(data[xmlStart:xmlEnd])
	if err != nil {
		return nil, fmt.Errorf("the log's tree is damaged: %w", err)
	}
	log := &Log{Tree: tree}
	if err := log.readRecords(data, xmlEnd+timeSize); err != nil {
		return nil, err
	}
	return log, nil
}

func (l *Log) readRecords(data []byte, at int) error {
	l.Records = make([]Record, 0, (len(data)-at)/recordSize)
	l.IsCut = (len(data)-at)%recordSize != 0
	stored := make([]shape.Status, len(l.Tree.Nodes))
	var clock clock
	for ; at+recordSize <= len(data); at += recordSize {
		uid := binary.LittleEndian.Uint16(data[at+6:])
		node, isKnown := l.Tree.byUID[uid]
		status := data[at+8]
		switch {
		case isZeros(data[at:]): // as a power cut leaves the end of a file
			l.IsCut = true
			return nil
		case !isKnown:
			return fmt.Errorf("the log is damaged at byte %d: its tree has no node with the UID %d", at, uid)
		case int(status) >= len(statuses):
			return fmt.Errorf("the log is damaged at byte %d: %d is not a status", at, status)
		}
		const timeMask = 1<<48 - 1
		now := clock.read(time.Duration(binary.LittleEndian.Uint64(data[at:])&timeMask) * time.Microsecond)
		l.add(Record{Time: now, Node: node, Before: stored[node], Status: statuses[status]})
		stored[node] = statuses[status]
		l.BackwardJumps = clock.jumps
	}
	return nil
}

// add leaves out the halt by which a control node of Nav2 ends itself, just before it stores its answer.
func (l *Log) add(record Record) {
	last := len(l.Records) - 1
	isInner := len(l.Tree.Nodes[record.Node].Children) > 0
	followsOwnHalt := last >= 0 && l.Records[last].Node == record.Node && l.Records[last].IsHalt()
	if isInner && followsOwnHalt && record.Status.Finished() {
		record.Before = shape.Running
		l.Records = l.Records[:last]
	}
	l.Records = append(l.Records, record)
}

func isZeros(data []byte) bool {
	for _, b := range data {
		if b != 0 {
			return false
		}
	}
	return true
}

// clock turns the times of a wall clock into ones that begin at 0 and never go back.
type clock struct {
	hasBegun  bool
	last, now time.Duration
	jumps     int
}

func (c *clock) read(wall time.Duration) time.Duration {
	// Records of different threads can be a little out of order.
	const smallestJump, latest = time.Millisecond, 100 * 365 * 24 * time.Hour
	switch {
	case !c.hasBegun:
		c.hasBegun = true
	case wall < c.last-smallestJump:
		c.jumps++
	case wall < c.last:
		return c.now
	default:
		c.now = min(c.now+wall-c.last, latest)
	}
	c.last = wall
	return c.now
}
