package intake

// phrases are the parts that forms share. See [form] for how they are written.
var phrases = map[string]string{
	"the":       "the | our | my",
	"be":        "is | are | 's",
	"be or was": "<be> | was | were",
	"am":        "am | are",
	"has":       "has | have | 's",
	"we":        "we | i",
	"it":        "it | they",
	"them":      "it | them",
	"someone":   "(<we> | someone | somebody) [<has>] [just]",
	"fine":      "fine | ok | okay | alright | good",
	"day":       "today | this morning | this afternoon",
	"now":       "<day> | now | right now | just now | overnight | last night | again | at the moment",
	"store":     "walk in [fridge | cooler] | fridge | freezer | cooler | chiller | cold room | store | store room | storeroom | pantry | shelf | back | kitchen",
	"place":     "(in | on | from | at | all over) <the> (<store> | {bench (floor | counter | bench | MACHINE)})",
	"stored":    "{left in the (kitchen | house | building) | {part (in | on) the <store>}}",
	"about":     "some | a few | a bit | a little | a lot | lots | loads | most | half | part | several | a couple | a | an | [a | the] [whole] batch | batch",

	"thing":      "[<the>] THING",
	"things":     "<thing> [(, <thing>)* [,] and <thing> (and <thing>)*]",
	"any things": "THING [(, THING)* [,] (and | or) THING ((and | or) THING)*]",
	"measured":   "AMOUNT [of] <thing>",
	"measures":   "<measured> [(, <measured>)* [,] and <measured> (and <measured>)*]",
	"portion":    "[([the last | our last | another] AMOUNT | <about> | all) [of]] <thing> [<place>]",
	"portions":   "<portion> [(, <portion>)* [,] and <portion> (and <portion>)*]",

	"van":      "{van delivery [van | truck | driver | guy | man] | shipment | van | truck | lorry}",
	"whose":    "({today (today | this morning | this afternoon)} | {tomorrow tomorrow [morning]}) 's",
	"supplier": "[the] SUPPLIER ['s]",
	"rang":     "<supplier> [<has>] (rang | called | phoned | texted | emailed | say | says | said) [,] [to say | and said | and] [that]",
	"sender":   "<supplier> | the (driver | supplier) | <rang> they",
	"load":     "<supplier> (<van> | order) | [delivery] ID | (<the> | <whose>) [SUPPLIER ['s]] <van> [from <supplier>]",
	"origin":   "<supplier> | <load>",
	"source":   "(from | in | on | with) <origin>",
	"consignment": "[all of] [<the>] [whole | entire] [of] [<whose> | {today morning}] [whole | entire] [SUPPLIER ['s]] <van> [ID] [<source>]" +
		" | [<the>] [whole | entire] [of] [SUPPLIER ['s]] ID [<van>] [<source>] | [<whose> | our] <supplier> [order | driver | guy | man | people]" +
		" | (<the> | <whose>) order from <supplier> | <rang> (<it> | (the | their) <van>) | <supplier> <van> [<has>] (broke | broken) down [,] [so | and] <it>",
	"lines": "[<rang>] [{just (just | only)}] [<the>] [<whose>] [SUPPLIER ['s] | ID] <things> [<van> | {van order}] [ID] [<source>]" +
		" | [<the>] [<whose>] [SUPPLIER ['s]] <van> of <things> [<source>]",
	"rest":     "{rest (the rest | the others | everything else) [of it | of the delivery]}",
	"delivery": "<consignment> | <lines> | <rest>",

	"arrive":  "arrive | come [in] | turn up | show [up] | get here | make it | deliver | get delivered | be delivered | be coming | be here | be in | be with us | be delivering | be able to (deliver | come | make it)",
	"arrived": "[<has>] (arrived | came [in] | turned up | showed up | got here | made it) | <has> (come [in] | shown up | been delivered) | (was | were | got) delivered | <be> here",
	"brought": "(delivered | brought | sent | dropped off) [us]",
	"failed": "(did | will | can | could) not <arrive> | <has> not (arrived | come [in] | turned up | shown [up] | showed [up] | delivered | been delivered)" +
		" | never (arrived | came [in] | turned up | showed [up] | got here | made it | delivered | got delivered)" +
		" | <be> not (coming | arriving | delivering | going to <arrive>) | (was | were) not delivered | [<be> | was | <has> been | got] (cancelled | called off)" +
		" | failed [to <arrive>] | [<be or was>] [a] no show | no showed | fell through",
	"on day":  "<today> | {tomorrow tomorrow}",
	"today":   "{today <day>}",
	"fully":   "in full | fine | ok | okay | as ordered | as expected | complete | on time | after all",
	"instead": "[,] {aside (instead of | rather than) [the] AMOUNT}",
	"excuse":  "[, | because] ((the | their) (van | truck | lorry) ([<has>] (broke | broken) down | <has> [got] a flat tyre) | [<it> <be>] stuck in traffic)",

	"weekday": "monday | tuesday | wednesday | thursday | friday | saturday | sunday",
	"time": "AMOUNT | CLOCK | am | pm | o'clock | noon | midday | midnight | at | on | in | the | this | next | today | tonight | tomorrow | morning | afternoon | evening" +
		" | past | quarter to | lunch | lunchtime | later | weekend | rest of | while | <weekday> | <span word>",
	"span word": "a | an | half | quarter | and | another | about | around | couple [of] | few | (quarter | quarters) of" +
		" | minute | minutes | min | mins | m | hour | hours | hr | hrs | h | day | days | week | weeks",
	"when":    "{when [until | by | for | to] <time> <time>*}",
	"lasting": "{when (until | for) <time> <time>* | all (day | morning | afternoon | week)} | until further notice",
	"until":   "{when until <time> <time>*}",
	"late": "[<be> [running | going to be] | will be | <has> been | running] [a bit | a little | very] (late | delayed | held up | postponed | pushed back | put back)" +
		" | [<be>] running [a bit] behind [schedule] | <be> (behind schedule | stuck in traffic) | got (held up | delayed)",
	"moved":     "(<be> | <has> been | was | got) (pushed [back] | moved | put back | rescheduled | postponed)",
	"will come": "<be> [now] (coming [in] | arriving | delivering | due [in] | expected) | (will [now] | <be> going to) (arrive | come | deliver | be here | be in | be with us | get here | be delivered | be (more like | nearer | closer to))",
	"new time": "[, | .] [and | but] [they (say | said)] ([<it>] (<will come> | [now] (coming | arriving | due | expected) | be here | {hope should (be here | arrive | come)})" +
		" | [new] eta [is | ,] | they (say | said)) {eta <when>} [now]",

	"rotten": "mouldy | rotten | rancid | manky | rank | sour | slimy | stale | furry | wilted",
	"spoiled": "([<has> | <be>] [all | both] gone | went) (off | bad | <rotten>) | [<has> | <be or was>] [all] (spoiled | spoilt | expired | perished | soured | rotted | wilted) | <has> [all] turned" +
		" | turned (sour | bad | mouldy | rancid) | <be> [all | both] (off | bad | <rotten> | unusable | no good | out of date | past (it 's | their | the) [use by | sell by | best before] date)",
	"ruined": "[<has> | <be or was> | got] [all] (curdled | ruined | contaminated | split | seized [up] | scorched | infested)" +
		" | {harm (<has> gone | went) (soft | mushy | brown) | [<has> | <be or was> | got] (melted | thawed [out] | defrosted | soaked | damaged | bruised)}" +
		" | (<has> gone | went) in the (bin | trash) | fell [off the shelf] | (was | were | got | <has> been | had to be) <binned>",
	"binned":    "(threw | thrown) (out | away) | binned | tossed [out] | chucked [out | away] | dumped | discarded | wasted | (wrote | written) off",
	"dropped":   "dropped | spilled | spilt | knocked over | burnt | burned | scorched | broke | smashed | ruined | lost",
	"pests":     "mould | weevils | maggots | moths | mice | rats | bugs | ants | flies",
	"how much":  "[,] (AMOUNT of <them> | all of <them>)",
	"binned it": "[,] [so | and] [<we> [have]] ((binned | tossed | chucked | dumped | had to (bin | toss | chuck | dump)) <them> | (threw | thrown | had to throw) <them> (out | away))",
	"left":      "{left (left [over] | remaining | on hand | in stock)}",
	"we have":   "counted | <we> [only | now | still] (have [only] [got] | [have] counted | count) [only | just] | [<we> <am>] [now] down to [only | just] | {there there} <be> [only | just | now | still]",

	"machine":  "[<the>] MACHINE",
	"machines": "<machine> | [both] <machine> (, <machine>)* [,] and <machine> | {both both [of]} <machine> | {every all [of]} <machine>",
	"down": "down | broken [down] | out [of (order | action | service | commission | use)] | not (working | heating [up] | starting | turning on | lighting | cooling)" +
		" | dead | jammed | kaput | bust | busted | knackered | fried | shot | toast | offline | unusable | on the (blink | fritz)",
	"broke": "[<has>] (broke [down] | broken [down] | died | failed | packed (up | in) | (stopped | quit) (working | heating [up]) | quit | stopped dead | went down | gone down | conked [out] | cut out | tripped [out | the (breaker | fuse)] | (blew | blown) a fuse | lost power | shut down | bit the dust" +
		" | (gave | given) (out | up [the ghost]) | crapped out | blew up | blown up | seized up | burnt out | burned out)" +
		" | (will | does) not (work | start | heat [up] | light | ignite | fire up | (turn | switch | come) on | get hot | turn | spin | hold (heat | temperature) | (come | get) up to (temperature | temp))",
	"mended": "working | running | fixed | repaired | back [up | on | online | in (action | service)] | [back] up and running",
	"back": "[, | .] [and | but | so] (<it> (<be> | will be) <down> <lasting> | [<it>] [will be | <be> | {hope should be}] <mended> [again] {eta <when>} | [<it>] (will not be | not) <mended> <until>)" +
		" | [, | .] [and] (no idea | [<we>] do not know) (when it will be <mended> | [for] how long)",
}
