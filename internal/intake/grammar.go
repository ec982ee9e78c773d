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
//	when     the words of a time                van       a word for a delivery
//	eta      a time at which, never a delay     hope      a time that is only hoped for
//	today    today's delivery                   tomorrow  tomorrow's delivery
//	just     these lines and no others          rest      the lines that have not been mentioned
//	only     nothing else came                  none      nothing came
//	aside    words that are not meant           echo      the opposite of what was last said of a delivery
//	there    "there is", wherever that is       left      what is left in the kitchen
//	lack     "no figs", in the van or at all    lead      about a delivery only if news of one follows
//	both     two machines of a kind             every     all machines of a kind
//	harm     damage that need not be a loss     whoever   it is not said who has run out
//	part     one place, of several that may hold stock
//	bench    a place where only what is being worked on is
type form struct {
	act     act
	pattern string
}

// reportForms are tried in order, and the first that fits a clause gives its meaning.
var reportForms = []form{
	{actLate, "<delivery> (<has> not (arrived | come [in] | turned up | shown up | showed up) yet | <be> not here yet) [<excuse>] [<new time>]"},
	{actLate, "<delivery> (still <has> not | <has> still not) (arrived | come [in] | turned up | shown up | showed up) [yet] [<new time>]"},
	{actLate, "<delivery> (<be> still not | still <be> not) here [<new time>]"},
	{actLate, "([there <be>] [still] no sign of | [<we> <am>] still waiting (for | on)) <delivery> [yet] [<new time>]"},
	{actLate, "<delivery> <late> [<on day>] [<excuse>] [[,] {when (until | by | for) <time> <time>*} | <new time>] [<excuse>]"},
	{actLate, "<delivery> (<late> [,] | <moved>) <when>"},
	{actLate, "<delivery> [<be> [running | going to be] | will be | running] {when (AMOUNT | <span word>) (AMOUNT | <span word>)*} (late | behind [schedule]) [<on day>] [<excuse>]"},
	{actLate, "<delivery> <will come> {eta <when>} [instead | now | <instead>] [<excuse>]"},
	{actLate, "<delivery> ((will | can) not <arrive> | <be> not (coming [in] | arriving | delivering | due | going to <arrive>)) (<until> | {eta {when for [another] (AMOUNT | <span word>) <time>*}}) [now] [<excuse>]"},
	{actLate, "<delivery> <failed> [<on day>] [<excuse>] <new time> [instead]"},

	{actMissing, "<delivery> <failed> [at all] [<source>] [<on day>] [at all | either | again] [<excuse>]"},
	{actMissing, "<supplier> ([<has>] cancelled [on us | <consignment> | (<the> | <whose>) order] | stood us up) [<on day>] [<excuse>]"},
	{actMissing, "[<we>] (did not (get | receive) | never (got | received) | have not (received | had)) ([any] <delivery> | a <van> [<source>] | anything <source>) [<on day>]"},
	{actMissing, "(no <any things> [<van>] [<source>] | no [SUPPLIER] <van> [<source>] | none of <delivery>) <arrived> [<source>] [<on day>]"},
	{actMissing, "[<we> (got | had | received) | there (<be> | was | will be)] no [SUPPLIER | THING] <van> [<source>] [<on day>]"},
	{actMissing, "nothing [at all] (<arrived> <source> | <source> <arrived>) [<on day>]"},
	{actMissing, "[<we> (got | had | received)] nothing [at all] from <origin> [<on day>]"},
	{actMissing, "<supplier> (did not (bring | send | deliver) anything | <brought> nothing) [<on day>]"},
	{actMissing, "(<sender> | they) did not (deliver | bring | send) [us] [any] <things> [<on day>]"},
	{actMissing, "[<we> (got | received)] no <any things> from <origin> [<on day>]"},
	{actMissing, "(<sender> | {echo they}) ([<has>] (forgot | forgotten) [to (bring | send | load | pack)] | left (off | out)) {just <things>} [<on day>] [again]"},
	{actMissing, "(<sender> | they) left {just <things>} (off | out of) <the> (order | <van>) [<on day>]"},
	{actMissing, "<rang> [there <be> | there will be] no {just <any things>} <on day>"},
	{actMissing, "{just <things>} <be or was> (missing <source> | not (in | on | with) <load>) [<on day>]"},
	{actMissing, "[there <be or was>] no {just <any things>} (in | on | with) <load> [<on day>]"},
	{actMissing, "<consignment> {just (<arrived> (without any | with no) | had no) <any things> | (<arrived> (without | minus) | <be or was> missing) <things>} [<on day>]"},
	{actMissing, "{echo (<things> | <rest>) (did not | <has> not | <be> not) | <rest> <be or was> missing | except <things>}"},
	{actMissing, "{echo ([there <be or was>] no <any things> | <things> <be or was> not) (in | on) it | there (was | were) no <any things>}"},
	{actMissing, "{just <things>} (did not make | never made) it (onto | on to | into | on | in) <load>"},
	{actMissing, "{lack no <any things> [<on day>] | <things> <be or was> missing}"},

	{actShort, "<delivery> (<be or was> | <arrived> | came up) ([a bit] short [by AMOUNT] | AMOUNT short) [<today>]"},
	{actShort, "<consignment> (was | were | <arrived> | came up) (short [(on | of) <things> | <measures>] | short (on | of) <thing> by AMOUNT | AMOUNT short (on | of) <thing>) [<today>]"},
	{actShort, "(<sender> | they) shorted us ([on] <things> | [by] <measures> | [by] AMOUNT on <thing> | on <thing> by AMOUNT) [<today>]"},
	{actShort, "<we> <am> (AMOUNT short (on | of) <thing> | short <measures>) <source> [<today>]"},
	{actShort, "(<measures> <be or was> missing <source> | <consignment> <be or was> missing <measures>) [<today>]"},
	{actShort, "<about> [of] <thing> (did not (arrive | come | turn up) | never (came | arrived)) [<source>] [<today>]"},

	{actCame, "{only (only | just)} <thing> (and <thing>)* <arrived> [<source>] [<today>]"},
	{actCame, "({only (<sender> | they) (only <brought> | <brought> (only | just))} | <sender> <brought>) <things> [<today>]"},
	{actCame, "{only nothing (but | except) <thing> <arrived> | nothing <arrived> [<source>] [,] except <things>} [<today>]"},
	{actCame, "{lead <supplier> delivered | <consignment> <has> been [and gone]} [<today>]"},
	{actCame, "<we> ordered {aside AMOUNT} [of] <thing> [,] (but | and) ([<we>] only (got | received) AMOUNT | only AMOUNT <arrived> | they only <brought> AMOUNT)"},
	{actCame, "[all [of]] <delivery> [all] ([finally] <arrived> | did (arrive | come)) [<source>] [<fully>] [<today>] [though]"},
	{actCame, "{lead everything [<source>] <arrived> [<source>] [<today>] | <we> got the THING (and <thing>)*}"},
	{actCame, "[only | just] (<measures> | <about> [of] <thing> | AMOUNT) [<van> | order] [<source>] <arrived> [<source>] [<today>] [<instead>]"},
	{actCame, "<lines> (, [only | just] AMOUNT <arrived> | <arrived> [,] but only AMOUNT [<arrived> | of <them>])"},
	{actCame, "[only | just] AMOUNT of <whose> THING [<van>] <arrived>"},
	{actCame, "([<we>] [only] received | (<sender> | they) [<has>] [only] <brought>) [only | just] (<measures> | <about> [of] <thing>) [<source>] [<today>] [<instead>]"},
	{actCame, "[<we>] [only] got [only | just] <measures> (<source> [<today>] [<instead>] | <instead>)"},
	{actCame, "<we> [only] (had | got) [only | just] <measures> delivered [<source>] [<today>] [<instead>]"},
	{actCame, "there <be or was> (only | just) <measures> (in | on) <load> | <consignment> only had <measures> [(in | on) it]"},
	{actCame, "<consignment> <arrived> with (only | just) <measures>"},
	{actCame, "{echo (<things> | <rest>) did}"},

	{actLost, "<portions> [all | both] <spoiled> [<place>] [<now>] [<how much>] [<binned it>]"},
	{actLost, "[<someone>] (checked | opened | looked at) <thing> [,] [and] <it> [all] <spoiled> [<binned it>]"},
	{actLost, "([<someone>] left <thing> out | <thing> (was | were | got) left out) [overnight | all night | last night] [,] [and | so] [now] [<it>] <spoiled> [<binned it>]"},
	{actLost, "<thing> <spoiled> [,] (and | so | and so) (<be> | <has> | did) <thing>"},
	{actDropped, "<portions> [all] <ruined> [<place>] [<now>] [<how much>] [<binned it>]"},
	{actDropped, "[<someone>] (<binned> | had to (bin | toss [out] | chuck [out | away] | dump | discard | throw (out | away) | get rid of | write off)) <portions> [<now>] [<how much>]"},
	{actDropped, "[<someone>] (threw | thrown | chucked | had to (throw | chuck)) <portions> (out | away | in the (bin | trash)) [<now>]"},
	{actDropped, "[<someone>] [accidentally] <dropped> <portions> [<now>] [<how much>]"},
	{actDropped, "<portions> [was | were | got | <has> been | <be>] (<dropped> | broken | squashed | {harm cracked | crushed}) [<place>] [<now>]"},
	{actDropped, "(there <be> | [<we>] found) <pests> (on | in | all over) <portions> | <portions> (<has> | <has> got) <pests> [(on | in) <them>]"},
	{actDropped, "[<someone>] found <portions> <rotten> | [<someone>] knocked <portions> (over | off the (shelf | counter | bench))"},
	{actDropped, "[the] <pests> (got (into | at | in) | ate | <has> been at) <portions> [<now>]"},

	{actRanOut, "(<we> <am> [now] | {whoever [now]}) [all | fresh | clean | right] out of <things> [<now>]"},
	{actRanOut, "(<we> [have | are] | {whoever [just]}) (ran | run) out of <things> [<now>]"},
	{actRanOut, "<we> ([have] (ran | run) out | <am> all out) [<now>]"},
	{actRanOut, "<things> ([<has>] [all] (ran | run) out | (<be> | <has>) [all] (gone | used up) | all gone | <has> [all] been used [up] | <be> all out) [<now>]"},
	{actRanOut, "[<someone>] (used [up] (the last of | all [of]) | used up | finished [off] the last of) <things> [<now>]"},
	{actRanOut, "that was the last of <things> | 86 <things>"},
	{actRanOut, "(<we> (have [got] | got) | {there there} <be>) no [{left more}] <any things> [<left>] [at all] [<stored>] [<now>]"},
	{actRanOut, "(<we> (do not have | have not [got]) | {there there} <be> not) any [{left more}] <any things> [<left>] [<stored>] [<now>]"},
	{actRanOut, "no (more <any things> [<left>] | <any things> [<be>] <left>) [at all] [<now>]"},
	{actRanOut, "[<we> have [got] | there <be>] (none | nothing) [<be>] left"},
	{actCounted, "<we have> ((<measures> | [the | our] last <measures>) [<left>] | AMOUNT <left> [of <thing>] | <about> [of] <thing> [<left>]) [<stored>] [<now>]"},
	{actCounted, "<thing> ([,] [only | just] AMOUNT <left> | <be> down to AMOUNT) [<now>]"},
	{actCounted, "[<someone> | just] (counted | checked) <thing> [, | and | .] [<we have> | only] AMOUNT [<left>]"},
	{actCounted, "[only | just] (<measures> | AMOUNT) ([<be>] <left> | remain | remains) [<stored>] [<now>]"},
	{actCounted, "[only | just] AMOUNT <left> of <thing> | all <we> have [got] [<left>] is <measures>"},
	{actCounted, "[<we> <am>] ([running | getting] [very] (low on | short on) | running out of | (nearly | almost) out of) <things> [<now>]"},
	{actCounted, "<things> <be> ([running | getting] low | running out | (nearly | almost) (gone | out | finished)) [<now>]"},
	{actCounted, "[<we have>] (not much | not many | hardly any | barely any | [only] <about> [of]) <thing> <left> | <we> do not have (much | many) <thing> <left>"},

	{actDown, "<machines> (<be> [still | both | all | now] <down> | <has> gone <down>) [again] [<now>] [[,] <lasting> | <back>]"},
	{actDown, "<machines> <has> been <down> {aside since (<time> <time>* | yesterday | last night) | all (morning | night | day)} [<back>]"},
	{actDown, "<machines> (will be | <be> going to be) <down> <lasting>"},
	{actDown, "<machines> [both | all] <broke> [on (us | me)] [again] [<now>] [[,] <until> | <back>]"},
	{actDown, "<machines> (down | broken | dead | not working | out of (order | action | service)) [again] [<until> | <back>]"},
	{actDown, "<machines> (will be (back [up | on] | fixed | repaired | working again) {eta <when>} | will not be <mended> <until>)"},
	{actDown, "<machine> (<be> <down> | <broke>) [,] (and | so | and so) (<be> | <has> | did) <machine>"},
	{actDown, "([<we>] can not use | <we> [have] lost) <machines> [<now>] [<lasting>]"},
	{actDown, "<machines> (<be> <down> | <broke>) [, | .] [and | but] {hope the (engineer | technician | repairman) <will come> {eta <when>}}"},
	{actWorking, "<machines> (<be> [now | both | all] (<mended> | <fine>) | works | <has> been (fixed | repaired)) [again] [now]"},
	{actWorking, "<machine> was <down> [,] but it <be> (<mended> | <fine>) (again | now)"},
	{actWorking, "(<someone> | they | the engineer [<has>]) (fixed | repaired) <machines>"},
}

// scopeForms are the extra forms of an answer to "just that, or the whole delivery?".
var scopeForms = []form{
	{actJustThat, "([it (<be> | was)] (just | only) (that [one | line] | this [one] | those | them | <things>) | (that | <things>) only)" +
		" [[,] not {aside (<things> | the rest | the whole (<van> | thing))}]"},
	{actWhole, "[<the>] (whole | entire) [[SUPPLIER ['s]] (<van> | order) | thing | lot] [ID] [<source>] | all [of (it | them)] | everything | both | the lot"},
	{actWhole, "{none (nothing | none of it)} <arrived> [at all]"},
}
