package redisstore

import (
	"context"
	"math"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/robots/robots/fetch"
)

// A turn is a key with the value "1 START LASTS HOLDER": a version, and then times
// in microseconds by the server's clock.

// claim takes the holder, the turn's length, the same in milliseconds, and for how
// long the caller has known the server. It returns the wait.
//
// A server that has restarted may have forgotten a turn that still runs. So if the
// caller knew it before it started, a missing turn counts as claimed at the start.
// Uptime is in whole seconds, which makes that up to a second late.
var claim = redis.NewScript(`
local holder, lasts, known = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[4])
local time = redis.call('TIME')
local now = time[1] * 1e6 + time[2]
local value = redis.pcall('GET', KEYS[1])
local start, held, owner = string.match(type(value) == 'string' and value or '', '^1 (%d+) (%d+) (.*)$')

local wait = 0
if start then
	if owner ~= holder then
		wait = math.min(tonumber(held), lasts) - math.max(now - start, 0)
	end
elseif known > 0 then
	local info = redis.pcall('INFO', 'server')
	local uptime = type(info) == 'string' and string.match(info, 'uptime_in_seconds:(%d+)')
	local started = uptime and (time[1] - uptime) * 1e6
	if started and started > now - known then
		wait = started + 1e6 + lasts - now
	end
end
if wait > 0 then
	return wait
end
redis.call('SET', KEYS[1], string.format('1 %.0f %s ', now, ARGV[2]) .. holder, 'PX', ARGV[3])
return 0
`)

var release = redis.NewScript(`
local value = redis.pcall('GET', KEYS[1])
if type(value) == 'string' and string.match(value, '^1 %d+ %d+ (.*)$') == ARGV[1] then
	return redis.call('DEL', KEYS[1])
end
return 0
`)

// Claim implements [fetch.Store].
func (s *Store) Claim(ctx context.Context, key fetch.Key, turn fetch.Turn, holder string, d time.Duration) (time.Duration, error) {
	var known time.Duration // a forgotten lease costs only a download
	if since := s.since.Load(); since != nil && turn == fetch.RequestTurn {
		known = time.Since(*since)
	}
	micros := max(d-1, 0).Microseconds() + 1
	wait, err := call(ctx, s, func() (int64, error) {
		return claim.Run(ctx, s.client, []string{s.turnKey(turn, key)}, holder, micros, micros/1000+2, known.Microseconds()).Int64()
	})
	return time.Duration(min(wait, math.MaxInt64/1000)) * time.Microsecond, err
}

// Release implements [fetch.Store].
func (s *Store) Release(ctx context.Context, key fetch.Key, turn fetch.Turn, holder string) error {
	_, err := call(ctx, s, func() (int64, error) {
		return release.Run(ctx, s.client, []string{s.turnKey(turn, key)}, holder).Int64()
	})
	return err
}
