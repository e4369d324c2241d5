package scenario

import (
	"crypto/sha256"
	"encoding/binary"
	"path/filepath"
)

// Shard says which of some parts, counted from 1, a scenario is in. That depends
// only on its name and its file's, so it is the same in every checkout, and
// adding a scenario moves no other.
func Shard(file, name string, parts int) int {
	hash := sha256.Sum256([]byte(filepath.Base(file) + "\x00" + name))
	number := binary.BigEndian.Uint64(hash[:])
	return int(number%uint64(parts)) + 1
}
