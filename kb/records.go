package kb

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"

	bolt "go.etcd.io/bbolt"
)

// numberKey is big-endian, so that keys sort as their numbers do.
func numberKey(n uint64) []byte { return binary.BigEndian.AppendUint64(nil, n) }

func putJSON(b *bolt.Bucket, key []byte, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return b.Put(key, data)
}

// getJSON returns ErrNotFound if the bucket or the key is absent.
func getJSON(b *bolt.Bucket, key []byte, value any) error {
	if b == nil {
		return ErrNotFound
	}
	data := b.Get(key)
	if data == nil {
		return ErrNotFound
	}
	return decodeJSON(data, value)
}

func decodeJSON(data []byte, value any) error {
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return nil
}

// orZero accepts the absence of a record whose zero value will do.
func orZero(err error) error {
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

// listJSON decodes the values whose keys start with prefix, in key order.
func listJSON[T any](b *bolt.Bucket, prefix []byte) ([]T, error) {
	var list []T
	for _, data := range scan(b, prefix, nil) {
		var value T
		if err := decodeJSON(data, &value); err != nil {
			return nil, err
		}
		list = append(list, value)
	}
	return list, nil
}
