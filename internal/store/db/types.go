// Package db is the typed form of the store's SQL. Only the types of its columns are written by hand.
package db

import (
	"database/sql/driver"
	"fmt"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/cases/receipt"
	"github.com/promisepatch/promisepatch/internal/temporal/step"
)

// A Quantity is an [engine.Quantity] in a numeric column.
type Quantity struct{ engine.Quantity }

// Scan implements [database/sql.Scanner].
func (q *Quantity) Scan(src any) error {
	text, ok := src.(string)
	if !ok {
		return fmt.Errorf("cannot read a quantity from %T", src)
	}
	return q.UnmarshalText([]byte(text))
}

// Value implements [driver.Valuer].
func (q Quantity) Value() (driver.Value, error) { return q.String(), nil }

// An AttemptID identifies one try at one order's fix.
type AttemptID = step.AttemptID

// A Phase is how far a case has got with its report.
type Phase string

// The phases of a case.
const (
	PhaseReading    Phase = "reading"
	PhaseClarifying Phase = "clarifying"
	PhaseRecorded   Phase = "recorded"
	PhaseWithdrawn  Phase = "withdrawn"
)

// A PlanState is what became of a plan.
type PlanState string

// The states of a plan.
const (
	PlanOffered    PlanState = "offered"
	PlanSuperseded PlanState = "superseded"
	PlanConfirmed  PlanState = "confirmed"
	PlanLapsed     PlanState = "lapsed"
)

// An OrderState is where an order stands in one case.
type OrderState string

// The states of an order in a case.
const (
	OrderPlanned    OrderState = "planned"
	OrderWaiting    OrderState = "waiting"
	OrderApplying   OrderState = "applying"
	OrderStale      OrderState = "stale" // about to be planned again; shown as waiting
	OrderRecovered  OrderState = "recovered"
	OrderEscalated  OrderState = "escalated"
	OrderResolved   OrderState = "resolved" // by the owner
	OrderCleared    OrderState = "cleared"
	OrderSuperseded OrderState = "superseded"
	OrderWithdrawn  OrderState = "withdrawn"
)

// An AttemptState is how far an attempt has got.
type AttemptState string

// The states of an attempt. Leaving AttemptOpen for AttemptWriting is what spends its authority.
const (
	AttemptOpen      AttemptState = "open"
	AttemptWriting   AttemptState = "writing"
	AttemptRecovered AttemptState = "recovered"
	AttemptClosed    AttemptState = "closed"
)

// An Ending is why an attempt ended without its fix, or why an order went to the owner after its plan was made.
type Ending string

// The endings. Those that send an order to the owner are shown as its reason.
const (
	EndUnconfirmed   Ending = "unconfirmed"    // nobody confirmed the plan in time
	EndDeclined      Ending = "declined"       // the customer said NO
	EndExpired       Ending = "expired"        // the deadline passed
	EndUnreachable   Ending = "unreachable"    // the question could not be delivered
	EndUnclear       Ending = "unclear"        // two replies, neither YES nor NO
	EndConcern       Ending = "concern"        // a reply mentions an allergy, an intolerance or a diet
	EndRetracted     Ending = "retracted"      // a NO followed the YES
	EndStale         Ending = "stale"          // one of checks 2 to 6 failed
	EndUnauthorized  Ending = "unauthorized"   // check 8 failed
	EndInvalidAnswer Ending = "invalid_answer" // check 9 or 10 failed
	EndOrderSystem   Ending = "order_system"   // it refused the write, or could not be read in time
	EndUncertain     Ending = "uncertain"      // nobody can tell whether the write landed
	EndLandedLate    Ending = "landed_late"    // it did, after we had given up on it
	EndChanged       Ending = "changed"        // the order is no longer what the swap was agreed on
	EndReopened      Ending = "reopened"       // it was closed while a case had it, and is open again
	EndHandedOver    Ending = "handed_over"    // staff want the owner to decide
	EndMisheard      Ending = "misheard"       // staff took back a yes that they had recorded
	EndReferred      Ending = "referred"       // staff read the customer's words, and passed the order on
	EndUnsuitable    Ending = "unsuitable"     // it holds what its customer excludes, or breaks a diet
	EndCorrected     Ending = "corrected"      // the facts were put right, and it is no longer threatened
	EndUnneeded      Ending = "unneeded"       // it can be made as ordered after all
	EndRestored      Ending = "restored"       // it was under way in a backup, which knows nothing of what came next
	EndSuperseded    Ending = "superseded"
	EndWithdrawn     Ending = "withdrawn"
)

// IsGoodNews reports whether an attempt ended because its order can be made as it is.
func (e Ending) IsGoodNews() bool { return e == EndCorrected || e == EndUnneeded }

// A Wish is how a customer's "do the same next time" stands. It is empty if they have made none.
type Wish string

// The states of a wish.
const (
	WishPending Wish = "pending"
	WishKept    Wish = "kept" // as a preference
)

// An AlertKind is what an owner is told of.
type AlertKind string

// The kinds of alert.
const (
	AlertPlan   AlertKind = "plan"   // is waiting for approval
	AlertOrders AlertKind = "orders" // need her
)

// A Need is why the owner is wanted: an [Ending], or one of these.
type Need string

// The needs that are no ending.
const (
	NeedPlanned Need = "planned" // a plan had no fix for an order
	NeedWords   Need = "words"   // a customer has written
)

// A ReplyID identifies something that a customer wrote or said.
type ReplyID int64

// A Via is the way by which a customer's words came.
type Via string

// The ways.
const (
	ViaLink  Via = "link"
	ViaStaff Via = "staff" // by phone, or in person
)

// Channel returns the channel on which the words were typed to a bot, or nothing if they came another way.
func (v Via) Channel() engine.Channel {
	if v == ViaLink || v == ViaStaff {
		return ""
	}
	return engine.Channel(v)
}

// An Event is a kind of entry in the audit.
type Event string

// The events of a case.
const (
	EventReported      Event = "reported"
	EventRecorded      Event = "facts_recorded"
	EventCorrected     Event = "facts_corrected"
	EventOffered       Event = "plan_offered"
	EventApproved      Event = "approved"
	EventNoteCleared   Event = "note_cleared" // the detail is the order
	EventNoteUncleared Event = "note_uncleared"
	EventConfirmed     Event = "confirmed"
	EventWithdrawn     Event = "withdrawn"
)

// The events of an order.
const (
	EventReserved     Event = "reserved"
	EventAsked        Event = "asked"
	EventPrompted     Event = "prompted"
	EventReminded     Event = "reminded"
	EventNotified     Event = "notified"  // that the question no longer applies
	EventAnnounced    Event = "announced" // an automatic swap
	EventWished       Event = "wished"    // for the same next time
	EventUnwished     Event = "unwished"
	EventReplied      Event = "replied"
	EventWordsRead    Event = "words_read"
	EventYesTakenBack Event = "yes_taken_back"
	EventAccepted     Event = "unsuitable_accepted"
	EventChecked      Event = "checked"
	EventWriteSent    Event = "write_sent"
	EventStalled      Event = "stalled"      // it began to wait for the order system
	EventTillChanged  Event = "till_changed" // the detail is the line
	EventLandedLate   Event = "landed_late"
	EventEscalated    Event = "escalated"
	EventCleared      Event = "cleared"
	EventSuperseded   Event = "superseded"
	EventChanged      Event = "changed"
	EventWork         Event = "work"
	EventPinned       Event = "pinned"
	EventUnpinned     Event = "unpinned"
	EventHandedOver   Event = "handed_over"
	EventDecided      Event = "decided" // by the owner; the detail is her action
	EventRetimed      Event = "retimed"
	EventRestored     Event = "restored" // from a backup; the detail is the attempt that was under way
	EventResolved     Event = "resolved"
)

// The events whose detail is a receipt. Their names are part of its format.
const (
	EventAmended       = Event(receipt.Amended)
	EventMoved         = Event(receipt.Moved)
	EventKept          = Event(receipt.Kept)
	EventReceiptErased = Event(receipt.Erased)
)

// The events of the staff. The detail is the name of the user or the token.
const (
	EventUserAdded    Event = "user_added"
	EventUserChanged  Event = "user_changed"
	EventTokenMade    Event = "token_made"
	EventTokenRevoked Event = "token_revoked"
)

// The events of the kitchen's records. The edits table has the words.
const (
	EventEdited   Event = "records_edited" // the detail is the kind of record
	EventImported Event = "imported"       // the detail is the import
	EventExported Event = "exported"

	EventOverruled Event = "block_overruled" // the detail is the import, and the hashes of the rules before and after

	EventDisclosed Event = "personal_data_exported"
	EventErased    Event = "personal_data_erased"
)

// A Role says what somebody may do.
type Role string

// A ClaimKind says whether a claim is on a good or on a machine.
type ClaimKind string

// The kinds of claim.
const (
	ClaimGood    ClaimKind = "good"
	ClaimMachine ClaimKind = "machine"
)

// Texts returns ids in the form that a query's text[] takes.
func Texts[ID ~string](ids ...ID) []string {
	texts := make([]string, len(ids))
	for i, id := range ids {
		texts[i] = string(id)
	}
	return texts
}
