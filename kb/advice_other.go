//go:build !linux

package kb

import bolt "go.etcd.io/bbolt"

func allowReadAhead(*bolt.DB, int) {}

func releasePages(*bolt.Tx) {}
