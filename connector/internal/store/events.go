package store

// AuditReloaded has the files that changed as its subject.
const AuditReloaded AuditEvent = "config.reloaded"

// AuditEvents are all that the log can hold. A test fails when one is missing.
var AuditEvents = []AuditEvent{
	AuditQuestion, AuditAnswer, AuditStepStart, AuditStepTenant, AuditStepEnd, AuditSent, AuditReplied, AuditGrant, AuditExport,
	AuditCreated, AuditDeleted, AuditShared, AuditUnshared, AuditRead, AuditRun, AuditCopied,
	AuditDefinitionKept, AuditDefinitionShared, AuditDefinitionRemoved,
	AuditChoices,
	AuditStepCheck, AuditDefinitionProposed, AuditDefinitionTried, AuditDefinitionApproved, AuditDefinitionWithdrawn,
	AuditTestSaved, AuditTestRemoved, AuditCheckOff, AuditCheckOn, AuditFeedbackGiven, AuditFeedbackOpened, AuditFeedbackDismissed,
	AuditCode, AuditPaired, AuditRevoked,
	AuditSignedIn, AuditEnrolled, AuditScopeSet, AuditAdmitted, AuditErased, AuditTransferred,
	AuditScheduleSaved, AuditScheduleRemoved, AuditScheduleStopped, AuditScheduleDelivery,
	AuditKeptOpened, AuditKeptDeleted,
	AuditReloaded, AuditRestored, AuditRefused, AuditDropped,
}
