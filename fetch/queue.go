package fetch

import (
	"container/list"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/robots/robots/internal/httpmsg"
)

// Requests wait in the queue of their host, first come, first served. None of them
// reserves a time in the future: the first goes when the delay has passed since the
// previous request was written. So a request that gives up leaves no gap, and one that
// is slow to connect cannot crowd the next. With a delay of 10 s:
//
//	 0 s  A starts, and connects. B and C join the queue.
//	 4 s  A is written. B's turn is at 14 s.
//	 9 s  B gives up. C's turn is at 14 s.

// A lane is one of a host's two queues. A page can wait for a robots.txt, so with one
// queue the two could deadlock. A robots.txt obeys the host's pause, but not its delay.
type lane uint8

const (
	pages lane = iota
	downloads
	lanes // the number of lanes
)

type queue struct {
	tickets  list.List     // of *ticket
	delays   time.Duration // the sum of the delays of the tickets
	inFlight int           // requests that have started, and have not left
}

// A ticket is the place of one request in a queue. Its life is join, then wait and start
// until start succeeds, then markSent. It always ends with one call of leave.
type ticket struct {
	table  *hostTable
	host   *host
	lane   lane
	origin string

	giveUp   time.Time // the end of the longest wait
	deadline time.Time // the request does not wait for a turn that is known to be later; may be zero
	woken    chan struct{}
	waited   bool // used only by the request's goroutine

	sent     atomic.Bool
	wasSent  chan bool       // tells the goroutine of Client.start whether the request was sent
	released <-chan struct{} // closed when that goroutine has ended; nil if there is none

	// These are guarded by table.mu.
	delay   time.Duration
	element *list.Element // nil once the ticket is out of the queue
	err     error         // why it was taken out of the queue
	started time.Time     // zero until start succeeds
}

// join puts a request in a queue of an origin's host. If its turn is too far away, the
// first call of wait returns the DelayError.
func (ht *hostTable) join(ctx context.Context, origin string, delay time.Duration, l lane) *ticket {
	h := ht.lock(ht.keyOf(origin))
	defer ht.mu.Unlock()
	if h.users == 0 {
		h.queues = make([]queue, lanes)
	}
	h.users++

	t := &ticket{table: ht, host: h, lane: l, origin: origin, delay: delay}
	t.woken, t.wasSent = make(chan struct{}, 1), make(chan bool, 1)
	now, q := time.Now(), t.queue()
	t.deadline, _ = ctx.Deadline()
	t.giveUp = now.Add(ht.cfg.MaxDelay)
	if l == downloads {
		// A download waits out only a short pause, but may stand behind many others.
		timeout := min(ht.cfg.Timeout, maxRetryAfter)
		t.deadline, t.giveUp = now.Add(timeout), now.Add(10*timeout)
	}
	turn, push := t.turnAtBack(now), q.tickets.PushBack
	if httpmsg.HasPriority(ctx) {
		turn, push = t.turnAtFront(now), q.tickets.PushFront
	}
	if t.isTooLate(now, turn) {
		t.err = t.delayError(turn)
		return t
	}
	t.element = push(t)
	q.delays += delay
	return t
}

// wait returns when the request is first in the queue and nothing holds it back.
func (t *ticket) wait(ctx context.Context) error {
	for {
		if err := ctx.Err(); err != nil {
			return err
		}
		t.table.mu.Lock()
		next, err := t.nextCheck(time.Now())
		t.table.mu.Unlock()
		if err != nil || next.IsZero() {
			return err
		}
		t.waited = true
		select {
		case <-time.After(time.Until(next)):
		case <-t.woken:
		case <-ctx.Done():
			if errors.Is(ctx.Err(), context.DeadlineExceeded) {
				t.table.mu.Lock()
				defer t.table.mu.Unlock()
				return t.busyError(time.Now())
			}
		}
	}
}

// start takes the request out of the queue and counts it as in flight. It returns
// false if something has come to hold the request back since wait returned.
func (t *ticket) start() bool {
	t.table.mu.Lock()
	defer t.table.mu.Unlock()
	h, now := t.host, time.Now()
	if next, err := t.nextCheck(now); err != nil || !next.IsZero() {
		return false
	}
	t.started = now
	t.queue().inFlight++
	if t.lane == pages {
		h.sending = t.delay > 0
		h.lastSent, h.lastDelay, h.lastOrigin = now, t.delay, t.origin
	}
	t.dequeue()
	return true
}

// markSent starts the host's delay. It is called again if the transport writes the
// request again, as it does when a connection turns out to be closed.
func (t *ticket) markSent() {
	t.table.mu.Lock()
	defer t.table.mu.Unlock()
	h, now := t.host, time.Now()
	h.lastSent = later(h.lastSent, now)
	if t.sent.Swap(true) {
		return
	}
	t.wasSent <- true
	if t.delay == 0 {
		return
	}
	h.sending = false
	if now.Sub(t.started) > t.delay {
		h.refuseLate(now) // the whole queue has fallen behind its estimates
	}
	t.queue().wakeFront()
}

// finishSending is called when the request has been answered or has failed. If the transport
// has not reported the write, the delay starts now. It waits for the release of the host's
// lease, so that a program that exits after its last response leaves none behind.
func (t *ticket) finishSending(ctx context.Context) {
	if !t.sent.Load() {
		t.markSent()
	}
	await(ctx, t.released)
}

// leave ends the ticket, whether or not the request was sent.
func (t *ticket) leave() {
	t.table.mu.Lock()
	defer t.table.mu.Unlock()
	if !t.started.IsZero() {
		t.queue().inFlight--
	}
	t.dequeue()
	t.host.users--
	if t.host.users == 0 {
		t.host.queues = nil
	}
}

// setDelay gives a new delay to all queued requests for the ticket's origin. It
// reports whether the delay has changed.
func (t *ticket) setDelay(delay time.Duration) bool {
	t.table.mu.Lock()
	defer t.table.mu.Unlock()
	if delay == t.delay {
		return false
	}
	q := t.queue()
	for queued := range q.all {
		if queued.origin == t.origin {
			q.delays += delay - queued.delay
			queued.delay = delay
		}
	}
	t.host.refuseLate(time.Now())
	return true
}

// postpone records that another Client has the host's turn for the time wait.
func (t *ticket) postpone(wait time.Duration) {
	t.table.mu.Lock()
	defer t.table.mu.Unlock()
	h, now := t.host, time.Now()
	h.lastSent = later(h.lastSent, now.Add(wait-t.delay))
	h.lastDelay, h.lastOrigin = t.delay, t.origin
	h.refuseLate(now)
}

// failQueue gives err to every queued request with a delay. Otherwise each in turn would
// wait for the time-out of a Store that has failed.
func (t *ticket) failQueue(err error) {
	t.table.mu.Lock()
	defer t.table.mu.Unlock()
	for queued := range t.queue().all {
		if queued.delay > 0 {
			queued.refuse(err)
		}
	}
}

// The methods below need table.mu.

func (t *ticket) queue() *queue { return &t.host.queues[t.lane] }

// nextCheck returns when to check again if nothing wakes the ticket before then,
// or the zero time if the request may go.
func (t *ticket) nextCheck(now time.Time) (time.Time, error) {
	if q := t.queue(); q.front() == t && (t.lane == downloads || !t.host.sending) {
		turn := t.turnAtFront(now)
		switch {
		case t.isTooLate(now, turn):
			return time.Time{}, t.delayError(turn)
		case turn.After(now):
			return turn, nil
		case q.inFlight < t.table.cfg.MaxPerHost:
			return time.Time{}, nil
		}
	}
	// The request is waiting for others, and how long they take is not known.
	if t.err == nil && now.After(t.giveUp) {
		return time.Time{}, t.busyError(now)
	}
	return t.giveUp.Add(time.Nanosecond), t.err
}

// busyError is the error of a request that has waited too long for other requests.
// No one knows when those will end, so it asks for at least a second.
func (t *ticket) busyError(now time.Time) error {
	return t.delayError(later(t.turnAtBack(now), now.Add(time.Second)))
}

// turnAtFront returns the earliest time, from now on, at which the request may be sent
// if it is first in the queue.
func (t *ticket) turnAtFront(now time.Time) time.Time {
	h, delay := t.host, t.delay
	turn := later(now, h.pause.Until)
	if t.lane == downloads {
		return turn
	}
	// The origins of a host can ask for different delays, and both must hold. For
	// a single origin only its present delay counts, be it longer or shorter.
	if t.origin != h.lastOrigin {
		delay = max(delay, h.lastDelay)
	}
	if h.sending {
		return later(turn, now.Add(delay))
	}
	return later(turn, h.lastSent.Add(delay))
}

// turnAtBack estimates when the request may be sent if it joins the queue now.
func (t *ticket) turnAtBack(now time.Time) time.Time {
	if t.host.queues == nil || t.queue().front() == nil {
		return t.turnAtFront(now)
	}
	first := t.queue().front()
	return first.turnAtFront(now).Add(t.queue().delays - first.delay).Add(t.delay)
}

func (t *ticket) isTooLate(now, turn time.Time) bool {
	return turn.After(now) && (turn.After(t.giveUp) || t.isPastDeadline(turn))
}

func (t *ticket) isPastDeadline(turn time.Time) bool {
	return !t.deadline.IsZero() && !turn.Before(t.deadline)
}

func (t *ticket) delayError(turn time.Time) error {
	return &DelayError{
		Origin: t.origin, Delay: t.delay, Paused: time.Until(t.host.pause.Until) > 0, RetryAt: turn,
		PastDeadline: t.isPastDeadline(turn) && !t.deadline.After(t.giveUp),
	}
}

func (t *ticket) refuse(err error) {
	t.err = err
	t.dequeue()
	t.wake()
}

func (t *ticket) dequeue() {
	q := t.queue()
	if t.element != nil {
		q.tickets.Remove(t.element)
		q.delays -= t.delay
		t.element = nil
	}
	q.wakeFront()
}

func (t *ticket) wake() {
	select {
	case t.woken <- struct{}{}:
	default:
	}
}

// refuseLate refuses the queued requests whose turn has moved past their limit.
func (h *host) refuseLate(now time.Time) {
	for l := range h.queues {
		q := &h.queues[l]
		var turn time.Time // of the latest request that stays in the queue
		for t := range q.all {
			next := turn.Add(t.delay)
			if t == q.front() {
				next = t.turnAtFront(now)
			}
			if t.isTooLate(now, next) {
				t.refuse(t.delayError(next))
			} else {
				turn = next
			}
		}
		q.wakeFront()
	}
}

// front returns the first ticket in the queue, or nil.
func (q *queue) front() *ticket {
	if q.tickets.Len() == 0 {
		return nil
	}
	return q.tickets.Front().Value.(*ticket)
}

// all iterates over the queue. The loop may remove the current ticket.
func (q *queue) all(yield func(*ticket) bool) {
	for element := q.tickets.Front(); element != nil; {
		next := element.Next()
		if !yield(element.Value.(*ticket)) {
			return
		}
		element = next
	}
}

func (q *queue) wakeFront() {
	if first := q.front(); first != nil {
		first.wake()
	}
}
