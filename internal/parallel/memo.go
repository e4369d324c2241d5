package parallel

import "sync"

// Memo works out each key's value once, however many goroutines ask. A nil Memo remembers nothing.
type Memo[K comparable, V any] struct {
	mutex  sync.Mutex
	values map[K]func() V
}

// Get returns the key's value, calling compute if it is the first to ask.
func (m *Memo[K, V]) Get(key K, compute func() V) V {
	if m == nil {
		return compute()
	}
	value := m.onceFor(key, compute)
	return value() // outside the lock, so that other keys need not wait
}

// onceFor returns the function that works out a key's value on its first call.
func (m *Memo[K, V]) onceFor(key K, compute func() V) func() V {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.values == nil {
		m.values = map[K]func() V{}
	}
	value := m.values[key]
	if value == nil {
		value = sync.OnceValue(compute)
		m.values[key] = value
	}
	return value
}
