// Package sqlitestore keeps a crawler's robots.txt files, delays and pauses in one
// SQLite file. They then outlast a restart, and hold for all processes that open
// the file. It needs no cgo and no server.
//
// The file must be on a local disk, because the processes share memory through it.
// A program that has the file open must not also read or copy it by other means:
// on Unix, closing any descriptor of a file drops the process's locks on it.
package sqlitestore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/robots/robots/fetch"
)

// A Store is a [fetch.Store] in a SQLite file. It is safe for concurrent use.
// A write that has returned is kept even if the process is then killed.
type Store struct {
	reader *conn // separate, so that Load does not wait behind a write
	writer *conn
	now    func() time.Time

	// These belong to upkeep, and are guarded by the writer's lock.
	writes       int64
	nextTurnScan int64 // a value of writes
}

var _ fetch.Store = (*Store)(nil)

// Close closes the file. Calls that are waiting, and all later calls, return an
// error that wraps [io/fs.ErrClosed]. Closing a Store again does nothing.
func (s *Store) Close() error {
	return wrap(errors.Join(s.reader.close(), s.writer.close()))
}

// Load implements [fetch.Store].
func (s *Store) Load(ctx context.Context, key fetch.Key) (*fetch.Entry, error) {
	var data []byte
	err := s.reader.do(ctx, func() error {
		return s.reader.scan(`SELECT entry FROM entries WHERE crawler = ? AND origin = ? AND expires > ?`,
			[]any{key.Crawler, key.Origin, s.now().UnixMicro()}, &data)
	})
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return fetch.DecodeEntry(data), wrap(err)
}

// Save implements [fetch.Store].
func (s *Store) Save(ctx context.Context, key fetch.Key, e *fetch.Entry, ttl time.Duration) error {
	data := fetch.EncodeEntry(e)
	return s.write(ctx, func(now time.Time) error {
		return s.writer.exec(`INSERT INTO entries (crawler, origin, expires, entry) VALUES (?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET expires = excluded.expires, entry = excluded.entry`,
			key.Crawler, key.Origin, now.Add(ttl).UnixMicro(), data)
	})
}

// Claim implements [fetch.Store]. It uses the machine's clock. If that has been
// set back to before the start of a turn, the turn starts again now.
func (s *Store) Claim(ctx context.Context, key fetch.Key, turn fetch.Turn, holder string, d time.Duration) (time.Duration, error) {
	save := func(holder string, start time.Time, length time.Duration) error {
		return s.writer.exec(`INSERT INTO turns (crawler, origin, turn, holder, started, expires) VALUES (?, ?, ?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET holder = excluded.holder, started = excluded.started, expires = excluded.expires`,
			key.Crawler, key.Origin, int64(turn), holder, start.UnixMicro(), start.Add(length).UnixMicro())
	}
	var wait time.Duration
	err := s.write(ctx, func(now time.Time) error {
		// Without a row, these describe a turn that has ended.
		var other string
		var started, expires int64
		err := s.writer.scan(`SELECT holder, started, expires FROM turns
			WHERE crawler = ? AND origin = ? AND turn = ? AND holder != ?`,
			[]any{key.Crawler, key.Origin, int64(turn), holder}, &other, &started, &expires)
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		start := time.UnixMicro(started)
		length := time.UnixMicro(expires).Sub(start)
		if start.After(now) {
			start = now
			if err := save(other, start, length); err != nil {
				return err
			}
		}
		wait = max(start.Add(min(length, d)).Sub(now), 0)
		if wait > 0 {
			return nil
		}
		return save(holder, now, d)
	})
	if err != nil {
		return 0, err
	}
	return wait, nil
}

// Release implements [fetch.Store].
func (s *Store) Release(ctx context.Context, key fetch.Key, turn fetch.Turn, holder string) error {
	return s.write(ctx, func(time.Time) error {
		return s.writer.exec(`DELETE FROM turns WHERE crawler = ? AND origin = ? AND turn = ? AND holder = ?`,
			key.Crawler, key.Origin, int64(turn), holder)
	})
}

// write runs f in a transaction. It reads the clock once it has the file's write
// lock, so the times in the file are in the order of the writes.
func (s *Store) write(ctx context.Context, f func(now time.Time) error) error {
	return wrap(s.writer.do(ctx, func() error {
		err := s.writer.transact(func() error { return f(s.now()) })
		if err == nil {
			s.upkeep()
		}
		return err
	}))
}

func wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("sqlitestore: %w", err)
}
