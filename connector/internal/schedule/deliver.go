package schedule

import (
	"context"
	"fmt"
	"time"

	"reckon/connector/internal/store"
	"reckon/protocol"
)

// attemptTime bounds each wait for a mail server or a webhook.
const attemptTime = time.Minute

// recourse is what may follow a refusal. There is one only if the message has surely not arrived.
type recourse int

const (
	giveUp recourse = iota
	// tryAgain is for a cause that may pass.
	tryAgain
	// sendWord is for a receiver that objects to the report itself, as for its size, and may take word of that.
	sendWord
)

// refusal is a failed attempt, in words that any user may read.
type refusal struct {
	words string
	then  recourse
	// cause is for the log, and holds no secret.
	cause error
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

func (e *errand) pending() (indexes []int) {
	for i, delivery := range e.run.Deliveries {
		if delivery.State == protocol.DeliveryPending {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// deliver goes round the recipients until each has its message or is given up.
func (e *errand) deliver(ctx context.Context) error {
	e.audited = map[int]bool{}
	for round := 0; len(e.pending()) > 0; round++ {
		if round > 0 && !pause(ctx, e.pauses[round-1]) {
			return ctx.Err()
		}
		for _, i := range e.pending() {
			// The owner may have lost the right to it while the report ran, or while a server was down.
			if e.run.Reason == "" {
				if _, _, err := e.current().authorize(ctx, e.schedule); ctx.Err() != nil {
					return ctx.Err()
				} else if err != nil {
					if err := e.fail(ctx, err); err != nil {
						return err
					}
					return e.deliver(ctx)
				}
			}
			if err := e.attempt(ctx, i); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *errand) attempt(ctx context.Context, index int) error {
	s, delivery := e.current(), &e.run.Deliveries[index]
	if err := s.checkRecipient(*delivery); err != nil {
		delivery.State, delivery.Error = protocol.DeliveryFailed, err.Error()
		return e.save(ctx)
	}
	var records []store.AuditRecord
	if !e.audited[index] {
		records, e.audited[index] = append(records, e.auditRecord(*delivery, e.letter)), true
	}
	delivery.State = protocol.DeliverySending
	delivery.Attempts++
	if err := e.save(ctx, records...); err != nil {
		return err
	}
	refused := e.send(ctx, s, index, e.letter)
	switch {
	case refused == nil:
		delivery.State, delivery.Error = protocol.DeliverySent, ""
	case refused.then == tryAgain && delivery.Attempts <= len(e.pauses):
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
	return e.save(ctx)
}

func (e *errand) send(ctx context.Context, s *Service, index int, l letter) *refusal {
	delivery, send := e.run.Deliveries[index], sendMail
	if delivery.Channel == protocol.ChannelWebhook {
		send = postWebhook
	}
	refused := send(ctx, s.Config, delivery.To, fmt.Sprintf("%s.%d", e.run.ID, index), l)
	if refused != nil {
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
