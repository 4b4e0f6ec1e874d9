package schedule

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/store"
	"reckon/protocol"
)

// attemptTime bounds each wait for a mail server or a webhook.
const attemptTime = time.Minute

// maxWaitingBytes bounds the letters that a process holds between attempts. A run past it is computed again for its next.
const maxWaitingBytes = 256 << 20

const cutOff = "The connector stopped while it was sending this, so it may or may not have arrived."

// recourse is what may follow a refusal. There is one only if the message has surely not arrived.
type recourse int

const (
	giveUp recourse = iota
	// tryAgain is for a cause that may pass.
	tryAgain
	// sendWord is for a receiver that objects to the report itself, as for its size, and may take word of that.
	sendWord
	// assumeSent is for a receiver that took the message, and does not say what became of it.
	assumeSent
)

// refusal is an attempt that failed or may have, in words that any user may read.
type refusal struct {
	words string
	then  recourse
	// cause is for the log, and holds no secret.
	cause error
}

// askedPause is a cause that comes with a Retry-After.
type askedPause struct {
	error
	length time.Duration
}

// deliveriesTo has one for each address, so that a mailbox that is gone keeps the report from nobody else.
func deliveriesTo(addresses, webhooks []string) (deliveries []protocol.RunDelivery) {
	for _, name := range webhooks {
		deliveries = append(deliveries, protocol.RunDelivery{Channel: protocol.ChannelWebhook, To: name, State: protocol.DeliveryPending})
	}
	for _, address := range addresses {
		deliveries = append(deliveries, protocol.RunDelivery{Channel: protocol.ChannelEmail, To: address, State: protocol.DeliveryPending})
	}
	return deliveries
}

// deliver goes round the recipients until each has its message or is given up.
func (e *errand) deliver(ctx context.Context) error {
	e.audited = map[int]bool{}
	for e.has(protocol.DeliveryPending) {
		if err := e.rest(ctx); err != nil {
			return err
		}
		for i := 0; i < len(e.run.Deliveries); i++ {
			if delivery := e.run.Deliveries[i]; delivery.State != protocol.DeliveryPending || time.Now().Before(retryOf(delivery)) {
				continue
			}
			if err := e.recheck(ctx); err != nil {
				return err
			}
			if i < len(e.run.Deliveries) && e.run.Deliveries[i].State == protocol.DeliveryPending {
				if err := e.attempt(ctx, i); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func retryOf(delivery protocol.RunDelivery) time.Time {
	if delivery.Retry == nil {
		return time.Time{}
	}
	return *delivery.Retry
}

// rest waits until some delivery may be tried. It returns errLater if this process should not hold the letter that long.
func (e *errand) rest(ctx context.Context) error {
	var retries []time.Time
	for _, delivery := range e.run.Deliveries {
		if delivery.State == protocol.DeliveryPending {
			retries = append(retries, retryOf(delivery))
		}
	}
	wake := slices.MinFunc(retries, time.Time.Compare)
	if !wake.After(time.Now()) {
		return nil
	}
	e.wake.Store(&wake)
	size := int64(e.letter.size())
	defer e.waiting.Add(-size)
	if e.waiting.Add(size) > maxWaitingBytes {
		return errLater
	}
	select {
	case <-time.After(time.Until(wake)):
		return nil
	case <-e.closing:
		return errLater
	case <-ctx.Done():
		return ctx.Err()
	}
}

// recheck comes before each attempt. While the report ran or a server was down, a recipient may have been removed,
// or the owner may have lost the right to it.
func (e *errand) recheck(ctx context.Context) error {
	s := e.current()
	latest, err := s.Store.Schedule(ctx, e.schedule.ID)
	if err != nil {
		return err
	}
	e.keepRecipientsOf(latest)
	e.spare(latest.Alert)
	if e.run.Reason != "" {
		return nil
	}
	_, _, err = s.authorize(ctx, e.schedule)
	if _, ours := errors.AsType[*store.Fault](err); err == nil || ours || ctx.Err() != nil {
		return err
	}
	clear(e.audited)
	return e.fail(ctx, err)
}

func (e *errand) keepRecipientsOf(schedule store.Schedule) {
	wanted := deliveriesTo(schedule.To, schedule.Webhooks)
	for i := range e.run.Deliveries {
		delivery := &e.run.Deliveries[i]
		same := func(d protocol.RunDelivery) bool {
			return d.Channel == delivery.Channel && strings.EqualFold(d.To, delivery.To)
		}
		if delivery.State == protocol.DeliveryPending && !slices.ContainsFunc(wanted, same) {
			delivery.State, delivery.Error, delivery.Retry = protocol.DeliveryRemoved, "", nil
		}
	}
}

func (e *errand) attempt(ctx context.Context, index int) error {
	s, delivery := e.current(), &e.run.Deliveries[index]
	delivery.Retry = nil
	if err := s.checkRecipient(*delivery); err != nil {
		delivery.State, delivery.Error = protocol.DeliveryFailed, err.Error()
		return e.save(ctx)
	}
	var records []store.AuditRecord
	if !e.audited[index] {
		records, e.audited[index] = append(records, e.auditRecord(*delivery, e.letter)), true
	}
	// This is stored first, since no receiver can be asked whether a message arrived.
	// After a crash the delivery is shown as failed, which is better than sent twice.
	delivery.State = protocol.DeliverySending
	delivery.Attempts++
	if err := e.save(ctx, records...); err != nil {
		delivery.State = protocol.DeliveryPending
		return err
	}
	refused := e.send(ctx, s, index, e.letter.sentAt(time.Now()))
	if refused != nil && refused.then == tryAgain {
		asked, _ := errors.AsType[askedPause](refused.cause)
		delivery.Retry = e.nextTry(delivery.Attempts, asked.length, deliveryPatience)
	}
	switch {
	case refused == nil:
		delivery.State, delivery.Error = protocol.DeliverySent, ""
	case refused.then == assumeSent:
		delivery.State, delivery.Error, delivery.Unconfirmed = protocol.DeliverySent, "", refused.words
	case delivery.Retry != nil:
		delivery.State, delivery.Error = protocol.DeliveryPending, refused.words
	case refused.then == sendWord && e.run.Reason == "":
		failed := e.run.ScheduleRun
		failed.Reason = refused.words
		word := s.failureLetter(e.schedule, failed)
		if err := e.save(ctx, e.auditRecord(*delivery, word)); err != nil {
			return err
		}
		e.send(ctx, s, index, word)
		fallthrough
	default:
		delivery.State, delivery.Error = protocol.DeliveryFailed, refused.words
	}
	if err := e.save(ctx); err != nil {
		return err
	}
	return e.noteTold(ctx, *delivery)
}

func (e *errand) send(ctx context.Context, s *Service, index int, l letter) *refusal {
	delivery, send := e.run.Deliveries[index], sendMail
	if delivery.Channel == protocol.ChannelWebhook {
		send = postWebhook
	}
	refused := send(ctx, s.Config, delivery.To, fmt.Sprintf("%s.%d", e.run.ID, index), l)
	if refused != nil && refused.then != assumeSent {
		s.Log.Warn("a delivery failed", "schedule", e.schedule.ID, "channel", delivery.Channel, "attempt", delivery.Attempts, "error", refused.cause)
	}
	return refused
}

// auditRecord names the recipient. The export itself was audited, under the same investigation, as it left the browser.
func (e *errand) auditRecord(delivery protocol.RunDelivery, l letter) store.AuditRecord {
	record := e.schedule.AuditRecord(store.AuditScheduleDelivery, e.schedule.Owner, "to "+delivery.To)
	record.Investigation, record.Format, record.Outcome = l.investigation, string(delivery.Channel), protocol.OutcomeOK
	if l.investigation == "" {
		record.Outcome = protocol.OutcomeFailed
	}
	return record
}
