package intake

// An act is what a statement says has happened.
type act uint8

func (a act) isAboutDelivery() bool { return a <= actLate }

const (
	actMissing act = iota // a delivery, or lines of it, did not come
	actCame               // in full, or at the amounts given
	actShort              // it came, less the amount given
	actLate
	actLost
	actDropped // a loss that is seldom of everything, unless the worker says "all"
	actCounted
	actRanOut
	actDown
	actWorking

	// These only answer "just that, or the whole delivery?".
	actJustThat
	actWhole
)

// A form is one way to say something.
//
// In a pattern, CAPITALS stand for a kitchen's own names and for amounts, [this] is optional,
// (this | that) is a choice, * repeats what is before it, <this> is one of the phrases below, and
// {mark this} tells the reader where this is. The marks are:
//
//	when   the words of a time          van       a word for a delivery
//	today  today's delivery             tomorrow  tomorrow's delivery
//	just   these lines and no others    rest      the lines that have not been mentioned
//	only   nothing else came            none      nothing came
//	aside  names that are not meant     echo      the verb is the opposite of the last statement's
//	there  "there is", wherever that is  left      what is left in the kitchen
//	bench  a place where only what is being worked on is
type form struct {
	act     act
	pattern string
}

var phrases = map[string]string{
	"the":   "the | our",
	"be":    "is | are | 's",
	"has":   "has | have | 's",
	"we":    "we | i",
	"it":    "it | they",
	"day":   "today | this morning | this afternoon",
	"now":   "<day> | now | right now | just now | overnight",
	"place": "(in | on | from | at | all over) <the> (walk in | fridge | freezer | cooler | chiller | cold room | store | store room | storeroom | pantry | shelf | back | kitchen | {bench (floor | counter | MACHINE)})",
	"about": "some | a few | a bit | a little | a lot | lots | most | half | part | several | a couple | a | an",

	"thing":    "[<the>] THING",
	"things":   "<thing> [(, <thing>)* [,] and <thing> (and <thing>)*]",
	"measured": "AMOUNT [of] <thing>",
	"measures": "<measured> [(, <measured>)* [,] and <measured> (and <measured>)*]",
	"portion":  "[(AMOUNT | <about> | all) [of]] <thing> [<place>]",
	"portions": "<portion> [(, <portion>)* [,] and <portion> (and <portion>)*]",

	"van":      "{van (delivery | shipment | van | truck | lorry)}",
	"whose":    "({today (today | this morning | this afternoon)} | {tomorrow tomorrow [morning]}) 's",
	"supplier": "[the] SUPPLIER ['s]",
	"source":   "(from | in | on | with) (<supplier> [<van>] | [delivery] ID | (<the> | <whose>) [SUPPLIER ['s]] <van>)",
	"consignment": "[all of] [<the>] [whole | entire] [of] [<whose>] [whole | entire] [SUPPLIER ['s]] <van> [ID] [<source>]" +
		" | [<the>] [whole | entire] [of] [SUPPLIER ['s]] ID [<van>] [<source>] | [<whose>] <supplier> [order]",
	"lines": "[{just (just | only)}] [<the>] [<whose>] [SUPPLIER ['s] | ID] <things> [<van> | {van order}] [ID] [<source>]" +
		" | [<the>] [<whose>] [SUPPLIER ['s]] <van> of <things> [<source>]",
	"rest":     "{rest (the rest | the others | everything else) [of it | of the delivery]}",
	"delivery": "<consignment> | <lines> | <rest>",

	"arrive":  "arrive | come [in] | turn up | show [up] | get here | make it | deliver | get delivered | be delivered | be coming | be here",
	"arrived": "[<has>] (arrived | came [in] | turned up | showed up | got here) | <has> (come [in] | been delivered) | (was | were) delivered | <be> here",
	"failed": "(did | will) not <arrive> | <has> not (arrived | come [in] | turned up | shown up | been delivered) | never (arrived | came | turned up | showed [up])" +
		" | <be> not (coming | arriving) | (was | were) not delivered | (<be> | was | <has> been | got) (cancelled | canceled) | failed [to (arrive | come)]",
	"on day": "{today <day>} | {tomorrow tomorrow}",
	"fully":  "in full | fine | ok | okay | as ordered | as expected | complete | on time | after all",

	"time": "(AMOUNT | CLOCK | am | pm | o'clock | noon | midday | midnight | at | on | in | the | this | today | tonight | tomorrow | morning | afternoon | evening" +
		" | monday | tuesday | wednesday | thursday | friday | saturday | sunday | <span word>)",
	"span word": "a | an | half | and | another | minute | minutes | min | mins | m | hour | hours | hr | hrs | h | day | days | week | weeks",
	"when":      "{when [until | by | for | to] <time> <time>*}",
	"late":      "(<be> [running | going to be] | will be | <has> been) (late | delayed | held up | postponed | pushed back | put back)",
	"will come": "<be> [now] (coming | arriving | due | expected) | will [now] (arrive | come | be here | be delivered)",
	"new time":  "[,] [and | but] [<it>] (<will come> | [now] (coming | arriving | due | expected)) <when>",

	"spoiled": "went (off | bad | sour | mouldy | moldy) | [<has> | <be> | was | were] (spoiled | spoilt | expired)" +
		" | (<has> | <be>) gone (off | bad | sour | mouldy | moldy) | <be> (off | bad | rotten | mouldy | moldy | unusable | out of date)",
	"ruined":  "[<has> | <be> | was | were] (curdled | ruined | contaminated) | (was | were | got | <has> been | had to be) (thrown (out | away) | binned)",
	"dropped": "dropped | spilled | spilt | knocked over | burnt | burned | broke | smashed | lost",
	"someone": "(<we> | someone | somebody) [<has>] [just]",
	"left":    "{left (left | remaining | on hand | in stock)}",
	"we have": "<we> [only | now | still] (have [only] [got] | [just] counted | (are | am) down to) [only | just] | {there there} <be> [only | just | now | still]",

	"machine": "[<the>] MACHINE",
	"down":    "down | broken [down] | out [of (order | action | service)] | not working | dead",
	"broke":   "[<has>] [just] (broke [down] | broken [down] | died | failed | packed (up | in) | stopped working | went down | gone down) | (will | does) not (work | start | heat [up] | turn on)",
	"lasting": "{when (until | for) <time> <time>*} | until further notice",
	"until":   "{when until <time> <time>*}",
}

// reportForms are tried in order, and the first that fits a clause gives its meaning.
var reportForms = []form{
	{actLate, "<delivery> <has> not (arrived | come [in] | turned up) yet [<new time>]"},
	{actLate, "<delivery> <be> not here yet [<new time>]"},
	{actLate, "<delivery> <late> [<on day>] [[,] {when (until | by | for) <time> <time>*} | <new time>]"},
	{actLate, "<delivery> <late> [,] <when>"},
	{actLate, "<delivery> (<be> [running] | will be) {when (AMOUNT | <span word>) (AMOUNT | <span word>)*} late [<on day>]"},
	{actLate, "<delivery> <will come> <when> [instead]"},
	{actLate, "<delivery> (will not <arrive> | <be> not (coming | arriving)) <until>"},
	{actLate, "<delivery> <failed> [<on day>] <new time> [instead]"},

	{actMissing, "<delivery> <failed> [<on day>] [at all | either]"},
	{actMissing, "<we> (did not (get | receive) | never (got | received)) [any] <delivery> [<on day>]"},
	{actMissing, "(no THING [<van>] [<source>] | no [SUPPLIER] <van> | none of <delivery>) <arrived> [<on day>]"},
	{actMissing, "no [SUPPLIER | THING] <van> [<source>] [<on day>]"},
	{actMissing, "nothing (<arrived> <source> | <source> <arrived>) [<on day>]"},
	{actMissing, "<supplier> did not (deliver | bring | send) [any] <things> [<on day>]"},
	{actMissing, "{just <things>} (<be> | was | were) missing <source>"},
	{actMissing, "<consignment> <arrived> without [any] {just <things>}"},
	{actMissing, "{echo (<things> | <rest>) (did not | <has> not | (<be> | was | were) missing)}"},
	{actMissing, "{echo no THING}"},

	{actShort, "<delivery> (<be> | was | were | <arrived>) (short [by AMOUNT] | AMOUNT short) [<on day>]"},

	{actCame, "{only (only | just)} <thing> (and <thing>)* <arrived> [<source>] [<on day>]"},
	{actCame, "[all [of]] <delivery> [all] (<arrived> | did (arrive | come)) [<source>] [<fully>] [<on day>] [though | too]"},
	{actCame, "[only | just] (<measures> | <about> [of] <thing> | AMOUNT) [<van>] [<source>] <arrived> [<source>] [<on day>]"},
	{actCame, "<lines> (, [only | just] AMOUNT <arrived> | <arrived> [,] but only AMOUNT [<arrived>])"},
	{actCame, "[only | just] AMOUNT of <whose> THING [<van>] <arrived>"},
	{actCame, "(<we> [only] received | <supplier> [only] (delivered | brought | sent)) [only | just] <measures> [<source>] [<on day>]"},
	{actCame, "<we> [only] got [only | just] <measures> <source> [<on day>]"},
	{actCame, "{echo (<things> | <rest>) did}"},

	{actLost, "<portions> [all] <spoiled> [<place>] [<now>]"},
	{actDropped, "<portions> [all] <ruined> [<place>] [<now>]"},
	{actDropped, "[<someone>] (threw (out | away) | thrown (out | away) | binned | had to (bin | throw (out | away))) <portions> [<now>]"},
	{actDropped, "[<someone>] <dropped> <portions> [<now>]"},
	{actDropped, "<portions> [was | were | got | <has> been] <dropped> [<place>] [<now>]"},

	{actRanOut, "[<we> (are | am)] [all | completely] out of <things> [<now>]"},
	{actRanOut, "[<we> [have]] [just] (ran | run) out of <things> [<now>]"},
	{actRanOut, "<things> ([<has>] (ran | run) out | <be> all (gone | used up)) [<now>]"},
	{actRanOut, "(<we> have [got] | {there there} <be>) no [{left more}] THING [<left>] [<now>]"},
	{actRanOut, "<we> (do not have | have not got) any [more] THING [<left>] [<now>]"},
	{actRanOut, "no (more THING [<left>] | THING <left>)"},
	{actRanOut, "[<we> have | there <be>] (none | nothing) [<be>] left"},
	{actCounted, "<we have> (<measures> [<left>] | AMOUNT <left> [of <thing>] | <about> [of] <thing> <left>) [<now>]"},
	{actCounted, "<thing> , [only | just] AMOUNT <left>"},
	{actCounted, "[only | just] (<measures> | AMOUNT) ([<be>] <left> | remain | remains) [<now>]"},

	{actDown, "<machine> <be> [still] <down> [again] [<now>] [[,] <lasting>]"},
	{actDown, "<machine> will be <down> <lasting>"},
	{actDown, "<machine> <broke> [again] [<now>] [[,] <until>]"},
	{actDown, "<machine> (down | out of order) [<until>]"},
	{actDown, "<machine> (<be> <down> | <broke>) [,] [and | but] [it] [will be] back [up | on] {when <time> <time>*}"},
	{actWorking, "<machine> (<be> [now] (working | running | fixed | repaired | back [up | on] | up and running) | works | <has> been (fixed | repaired)) [again] [now]"},
}

// scopeForms are the extra forms of an answer to "just that, or the whole delivery?".
var scopeForms = []form{
	{actJustThat, "([it (<be> | was)] (just | only) (that [one | line] | this [one] | those | them | <things>) | (that | <things>) only)" +
		" [[,] not {aside (<things> | the rest | the whole (<van> | thing))}]"},
	{actWhole, "[<the>] (whole | entire) [[SUPPLIER ['s]] (<van> | order) | thing | lot] [ID] [<source>] | all [of (it | them)] | everything | both | the lot"},
	{actWhole, "{none (nothing | none of it)} <arrived> [at all]"},
}

// Clauses are parted by pauses. Pleasantries may stand wherever a pause does.
var (
	pauses       = []string{",", ".", "and", "but", "so"}
	pleasantries = []string{"hi", "hello", "hey", "fyi", "sorry", "unfortunately", "also", "oh", "please", "thanks"}
)
