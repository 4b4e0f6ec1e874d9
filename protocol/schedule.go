package protocol

import "time"

// Limits on schedules.
const (
	// MaxSchedules bounds those of one user, and MaxDailyRuns how often they may together fall due in a day.
	MaxSchedules = 50
	MaxDailyRuns = 2000
	// MaxRecipients bounds a schedule's addresses and webhooks together.
	MaxRecipients = 20
	// MaxHourlyTries bounds the runs of a schedule that are asked for by hand.
	MaxHourlyTries = 20
)

// NewSchedule is the body of POST /v1/schedules, and of PUT /v1/schedules/{id}, which also starts a stopped one again.
type NewSchedule struct {
	Report string `json:"report"`
	// Cron is five fields, read on the clock of the report's environment.
	Cron string `json:"cron"`
	// When is a condition, such as "s2.late > 0". Without one, every run is delivered.
	When string `json:"when,omitempty"`
	// Words are set on a condition that was picked.
	Words *AlertWords `json:"words,omitempty"`
	// Once sends an alert only when it starts to hold.
	Once bool `json:"once,omitempty"`
	// Keep stores each run that is to be sent, as a KeptRun of its owner's.
	Keep bool `json:"keep,omitempty"`
	// To are email addresses, and Webhooks are names from the connector's configuration.
	To       []string `json:"to,omitempty"`
	Webhooks []string `json:"webhooks,omitempty"`
	// Choices are each run's. Saving fills in the period and the tenant keys, so that they never change unasked.
	Choices NewRun `json:"choices,omitzero"`
}

// AlertWords say a condition that compares a figure with a number. They have no part in the comparison.
type AlertWords struct {
	Label  string `json:"label"`
	Format Format `json:"format,omitempty"`
	// Limit is the number as it was typed, such as "$100,000".
	Limit string `json:"limit"`
}

// Schedule runs a report unattended, with its owner's access.
type Schedule struct {
	NewSchedule
	ID    string `json:"id"`
	Owner string `json:"owner"`
	// Title is the report's, as its owner last saw it.
	Title     string    `json:"title"`
	Timetable Timetable `json:"timetable"`
	// Condition is When as people read it, such as "Revenue is below 100,000".
	Condition string `json:"condition,omitempty"`
	// Note is what its owner may not expect of it.
	Note string `json:"note,omitempty"`
	// Broken says why its next run would be refused.
	Broken string `json:"broken,omitempty"`
	// Stopped says why it no longer runs.
	Stopped string `json:"stopped,omitempty"`
	// Runs are the latest, newest first.
	Runs []ScheduleRun `json:"runs"`
}

// Timetable answers GET /v1/reports/{id}/timetable?cron=….
type Timetable struct {
	// Words are such as "Every Monday at 08:00".
	Words    string `json:"words"`
	Timezone string `json:"timezone"`
	// Next are the next three due times.
	Next []time.Time `json:"next"`
}

// Schedules answers GET /v1/schedules with the user's own, oldest first. ?report=ID leaves those of one report.
type Schedules struct {
	Schedules []Schedule `json:"schedules"`
	// Domains are those that mail may go to, and Webhooks the names that may be picked.
	Domains  []string `json:"domains"`
	Webhooks []string `json:"webhooks"`
	// Unavailable says why this connector can take no schedule.
	Unavailable string `json:"unavailable,omitempty"`
}

// ScheduleRun is what became of a due time. It holds nothing of the result.
// It answers POST /v1/schedules/{id}/runs, which asks for one now.
type ScheduleRun struct {
	ID  string    `json:"id"`
	Due time.Time `json:"due"`
	// ByHand is set on a run that someone asked for.
	ByHand bool `json:"by_hand,omitempty"`
	// Late is when it began, if that was not on time.
	Late *time.Time `json:"late,omitempty"`
	// Missed counts the earlier due times that it stands for.
	Missed  int        `json:"missed,omitempty"`
	Outcome RunOutcome `json:"outcome"`
	// Reason says why it failed, or what it is waiting for.
	Reason     string        `json:"reason,omitempty"`
	Deliveries []RunDelivery `json:"deliveries,omitempty"`
	// Kept is the ID of its KeptRun, and NotKept says why it has none though its schedule asks for one.
	Kept    string `json:"kept,omitempty"`
	NotKept string `json:"not_kept,omitempty"`
}

// RunOutcome is how far a schedule's run has come.
type RunOutcome string

// A run is quiet when its condition does not hold or all have been told that it does, and has failed if even one delivery has.
const (
	RunWaiting   RunOutcome = "waiting"
	RunRunning   RunOutcome = "running"
	RunDelivered RunOutcome = "delivered"
	RunQuiet     RunOutcome = "quiet"
	RunFailed    RunOutcome = "failed"
)

// RunDelivery is the one message that a run has for a recipient: the report, or word of its failure.
type RunDelivery struct {
	Channel Channel `json:"channel"`
	// To is an address, or a webhook's name.
	To       string        `json:"to"`
	State    DeliveryState `json:"state"`
	Attempts int           `json:"attempts,omitempty"`
	// Error is why the last attempt failed.
	Error string `json:"error,omitempty"`
	// Unconfirmed says why a message that was sent may not have been posted.
	Unconfirmed string `json:"unconfirmed,omitempty"`
	// Retry is the earliest time for the next attempt.
	Retry *time.Time `json:"retry,omitempty"`
}

// Channel is a way to deliver.
type Channel string

// The channels.
const (
	ChannelEmail   Channel = "email"
	ChannelWebhook Channel = "webhook"
)

// DeliveryState is how far a delivery has come.
type DeliveryState string

// Only a pending delivery is surely not with its recipient yet, so only that is ever tried.
const (
	DeliveryPending DeliveryState = "pending"
	DeliverySending DeliveryState = "sending"
	DeliverySent    DeliveryState = "sent"
	DeliveryFailed  DeliveryState = "failed"
	// DeliveryRemoved is for a recipient who was taken off the schedule during the run, and got nothing.
	DeliveryRemoved DeliveryState = "removed"
	// DeliveryTold is for one who has had the alert since it started to hold, and so got nothing.
	DeliveryTold DeliveryState = "told"
)
