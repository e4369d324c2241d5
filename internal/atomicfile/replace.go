// Package atomicfile replaces files in one step, so that a crash or a full disk
// leaves the old one whole. Several processes may work in one folder at once.
//
// [Replace] writes a temporary file beside the target, and renames it. A process that is about to exit calls
// [StopWriting], so as to leave no temporary file. [RemoveLeftovers] removes those of processes that were killed.
package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/rehearse/rehearse/internal/links"
)

// The reasons to leave a file as it is.
var (
	ErrReadOnly    = errors.New("it is read-only; make it writable first")
	ErrNotOrdinary = errors.New("it is not an ordinary file")
)

// maxAttempts is far more than the number of times that other processes can undo one write.
const maxAttempts = 100

// writePermissions is the write bits of the owner, the group and others.
const writePermissions = 0o222

// writing is read-locked while a temporary file exists, so that StopWriting can wait until there is none.
var writing sync.RWMutex

// StopWriting waits for the writes that have begun, and blocks all later ones for ever.
// A process that calls it before it dies leaves no temporary file.
func StopWriting() { writing.Lock() }

// Replace makes a file hold data, and makes its folders if need be.
// It writes through links, keeps the file's mode, and refuses what [CheckWritable] does.
func Replace(path string, data []byte) error {
	path = links.Resolve(path)
	var err error
	for range maxAttempts {
		err = replaceOnce(path, data)
		if !isRace(err) {
			break
		}
	}
	return err
}

// isRace reports whether another process may have caused an error. It may remove the folder while that is empty,
// remove the temporary file as a leftover, or create a file of the same name.
func isRace(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrExist)
}

func replaceOnce(path string, data []byte) error {
	if err := CheckWritable(path); err != nil {
		return err
	}
	writing.RLock()
	defer writing.RUnlock()
	temp, err := createTemp(filepath.Dir(path))
	if err != nil {
		return err
	}
	if old, err := os.Stat(path); err == nil {
		_ = temp.Chmod(old.Mode().Perm()) // some file systems have no modes
	}
	_, err = temp.Write(data)
	err = errors.Join(err, temp.Sync(), temp.Close())
	if err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name()) // the write's error is the one to report
	}
	return err
}

// CheckWritable returns nil for a file that is missing, or is ordinary and not read-only.
// It goes by the mode, as the system would let a read-only file be replaced or removed.
func CheckWritable(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return ErrNotOrdinary
	case info.Mode().Perm()&writePermissions == 0:
		return ErrReadOnly
	}
	return nil
}
