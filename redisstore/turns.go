package redisstore

import (
	"context"
	"math"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/robots/robots/fetch"
)

// A turn is a key with the value "1 START LENGTH HOLDER". The 1 is the version of
// the format. The times are in microseconds, by the server's clock.

// maxTurnTTL is the longest that the key of a turn lives, whatever length is claimed.
const maxTurnTTL = 30 * 24 * time.Hour

// claim returns the wait in microseconds, or 0 if it gives the turn. Its arguments are
//
//  1. the holder;
//  2. the length of the turn, in microseconds;
//  3. the key's time to live, in milliseconds; and
//  4. the time since the caller first reached the server, in microseconds, or 0.
//
// A server that has restarted may have lost a turn that has not ended. So if the
// server started after the caller first reached it, a missing turn counts as claimed
// when the server started. The uptime is in whole seconds, so one second is added.
var claim = redis.NewScript(`
local holder, length, knownFor = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[4])
local time = redis.call('TIME')
local now = time[1] * 1e6 + time[2]
local value = redis.pcall('GET', KEYS[1])
local start, heldFor, owner = string.match(type(value) == 'string' and value or '', '^1 (%d+) (%d+) (.*)$')

local wait = 0
if start then
	if owner ~= holder then
		wait = math.min(tonumber(heldFor), length) - math.max(now - start, 0)
	end
elseif knownFor > 0 then
	local info = redis.pcall('INFO', 'server')
	local uptime = type(info) == 'string' and string.match(info, 'uptime_in_seconds:(%d+)')
	local started = uptime and (time[1] - uptime) * 1e6
	if started and started > now - knownFor then
		wait = started + 1e6 + length - now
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
	// The check for a restart is for request turns only. A lost lease does little harm.
	var knownFor time.Duration
	firstReply := s.firstReply.Load()
	if firstReply != nil && turn == fetch.RequestTurn {
		knownFor = time.Since(*firstReply)
	}
	// Both times are rounded up, so that a turn never ends early.
	length := max(d-1, 0).Microseconds() + 1
	ttl := min(length/1000+2, maxTurnTTL.Milliseconds())
	wait, err := call(ctx, s, func() (int64, error) {
		return claim.Run(ctx, s.client, []string{s.turnKey(turn, key)}, holder, length, ttl, knownFor.Microseconds()).Int64()
	})
	wait = min(wait, math.MaxInt64/1000) // so that the Duration cannot overflow
	return time.Duration(wait) * time.Microsecond, err
}

// Release implements [fetch.Store].
func (s *Store) Release(ctx context.Context, key fetch.Key, turn fetch.Turn, holder string) error {
	_, err := call(ctx, s, func() (int64, error) {
		return release.Run(ctx, s.client, []string{s.turnKey(turn, key)}, holder).Int64()
	})
	return err
}
