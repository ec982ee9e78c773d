package api

import "github.com/promisepatch/promisepatch/internal/staff"

var routes = []route{
	on("POST /session", anybody, "signIn", "Sign in, for a cookie and a CSRF token.", (*call).signIn),
	on("GET /session", staff.Look, "whoAmI", "Whose cookie or token this is.", (*call).whoAmI),
	on("DELETE /session", staff.Look, "signOut", "Sign out.", (*call).signOut),
	on("POST /session/password", staff.Look, "changePassword", "Change your own password. This ends your other sessions; people only.", (*call).changePassword),
	on("POST /setup", anybody, "setUp", "Spend a set-up link's ticket on a password, and sign in.", (*call).setUp),

	on("GET /today?page&q&cases&uncovered&stalled&till&deliveries", staff.Look, "showToday", "Open cases, orders that are short without one, deliveries due, and production in start order.", (*call).today),
	on("GET /sheet?hours&page", staff.Look, "showSheet", "The kitchen sheet: make, hold and changed.", (*call).sheet),
	on("GET /kitchen?page", staff.Look, "showKitchen", "The catalog, and the deliveries.", (*call).kitchen),
	on("POST /stock", staff.Work, "moveStock", "Record an everyday stock movement. It opens no case.", (*call).moveStock),
	on("POST /deliveries/{delivery}/receive", staff.Work, "receiveDelivery", "Tick off whatever is still expected of a delivery, or take that back. It opens no case.", (*call).receive),
	on("GET /orders/{order}?page", staff.Look, "showOrder", "An order as the kitchen sees it.", (*call).order),
	on("POST /orders/{order}/lines/{line}/task", staff.Work, "recordWork", "Record that work has started or is done, or take that back. Done uses up its stock.", (*call).work),
	on("POST /orders/{order}/lines/{line}/till", staff.Work, "tickTill", "Tick off that a swap on an order from a shop's export has been made in the till too.", (*call).tickTill),
	on("POST /orders/{order}/pin", staff.Vouch, "pinOrder", "Give an order its stock ahead of those that start earlier, or take that back.", (*call).pin),

	on("GET /cases?page", staff.Look, "listCases", "The cases, the newest first.", (*call).listCases),
	on("GET /open-cases?page", staff.Look, "listOpenCases", "The cases in which somebody has something left to do, the newest first.", (*call).openCases),
	on("POST /cases", staff.Work, "report", "Open a case: on text, on facts, or for the uncovered orders.", (*call).report),
	on("GET /cases/{case}?page&q", staff.Look, "showCase", "A case, with up to 1,000 of its threatened orders.", (*call).showCase),
	on("GET /cases/{case}/picture?page", staff.Look, "showPicture", "What threatens which orders, and supply against need over time.", (*call).picture),
	on("POST /cases/{case}/clarify", staff.Work, "clarify", "Answer the case's question, or give the facts instead.", (*call).clarify),
	on("POST /cases/{case}/correct", staff.Work, "correct", "Put a mistaken fact right. The books and the plan follow.", (*call).correct),
	on("POST /cases/{case}/approve", staff.Vouch, "approve", "Approve the plan on offer. It starts nothing.", (*call).approve),
	on("POST /cases/{case}/confirm", staff.Work, "confirm", "Spend the plan's approval, and set it going.", (*call).confirm),
	on("POST /cases/{case}/withdraw", staff.Work, "withdraw", "Stop what has not happened. It reverses nothing.", (*call).withdraw),

	on("GET /cases/{case}/receipts?page&order", staff.Look, "showReceipts", "A signed file of the receipts and the audit of up to 1,000 of a case's orders, or of one.", (*call).receipts),
	on("GET /receipts/key", anybody, "showReceiptKey", "The public key that verifies receipts, as PEM.", (*call).receiptKey),

	on("GET /cases/{case}/orders/{order}?page", staff.Look, "showEvidence", "Why an order is in a case, and all that was done about it.", (*call).evidence),
	on("POST /cases/{case}/orders/{order}/hand-over", staff.Vouch, "handOver", "Have the owner decide a planned or waiting order.", (*call).handOver),
	on("POST /cases/{case}/orders/{order}/answer", staff.Vouch, "recordAnswer", "Record an answer that a waiting customer gave by phone or in person.", (*call).overhear),
	on("GET /escalations?page", staff.Look, "listEscalations", "The owner's desk, the most urgent first, with what could be done.", (*call).escalations),
	on("POST /escalations/release", staff.Decide, "release", "Release held orders that can now be made as ordered: some, or all that were shown.", (*call).release),
	on("POST /cases/{case}/orders/{order}/try", staff.Decide, "trySwap", "Work out a one-off swap. It changes nothing.", (*call).try),
	on("POST /cases/{case}/orders/{order}/resolve", staff.Decide, "resolve", "Resolve an escalated order.", (*call).resolve),

	on("GET /records/{kind}?page&q", staff.Vouch, "listRecords", "The orders, deliveries, customers, recipes, ingredients, swaps, items, equipment or settings.", (*call).listRecords),
	on("POST /records/{kind}", staff.Vouch, "addRecord", "Add a record. Only the owner changes any but orders, deliveries and customers.", (*call).saveRecord),
	on("GET /records/{kind}/{key}", staff.Vouch, "showRecord", "A record, with the cells that its files would have.", (*call).showRecord),
	on("PUT /records/{kind}/{key}", staff.Vouch, "changeRecord", "Replace a record, unless it has changed since it was seen.", (*call).saveRecord),
	on("DELETE /records/{kind}/{key}", staff.Vouch, "removeRecord", "Remove a record that no other refers to.", (*call).removeRecord),
	on("POST /stock/counts", staff.Vouch, "countStock", "Record a stocktake. It opens no case.", (*call).countStock),
	on("GET /changes?page&q", staff.Vouch, "listChanges", "Who changed what in the records, the newest first.", (*call).changes),
	on("GET /readiness?page", staff.Vouch, "showReadiness", "What the records lack, and the items that match no recipe.", (*call).readiness),
	on("POST /imports", staff.Decide, "stageImport", "Upload files, and preview what they would change. It changes nothing.", (*call).stageImport),
	on("GET /imports/{import}?page", staff.Decide, "showImport", "An import, with its preview or its progress.", (*call).showImport),
	on("POST /imports/{import}/switch-on", staff.Decide, "switchImportOn", "Apply an import, all or nothing, if it still does what its preview said.", (*call).switchOn),
	on("DELETE /imports/{import}", staff.Decide, "discardImport", "Give up an import that has not been switched on.", (*call).discardImport),
	on("POST /gate", staff.Decide, "gate", "Judge what files would do to the rules, with past cases replayed. It stores nothing.", (*call).gate),
	on("GET /export", staff.Decide, "export", "The kitchen as a workbook that imports to the same kitchen.", (*call).export),

	on("GET /people?page", staff.Decide, "listPeople", "The users and the service tokens.", (*call).people),
	on("POST /users", staff.Decide, "addUser", "Add a user.", (*call).addUser),
	on("PATCH /users/{user}", staff.Decide, "changeUser", "Change a user's role or password, disable them, or end their sessions.", (*call).changeUser),
	on("POST /tokens", staff.Decide, "makeToken", "Make a service token. It is shown only here.", (*call).makeToken),
	on("DELETE /tokens/{token}", staff.Decide, "revokeToken", "Revoke a service token, by its name.", (*call).revokeToken),

	on("GET /connections/own", staff.Decide, "showOwnAddresses", "Where you are told that a case needs you, and how that last went.", (*call).ownAddresses),
	on("PATCH /connections/own", staff.Decide, "changeOwnAddresses", "Change your e-mail address, or leave Telegram.", (*call).changeOwnAddresses),
	on("POST /connections/check", staff.Decide, "checkConnections", "Say what is wrong with Telegram, e-mail, the public address and the order system.", (*call).examine),
	on("POST /invitations", staff.Vouch, "invite", "Make a link that binds a customer's Telegram chat, or an owner's own, once. It is shown only here.", (*call).invite),
	on("GET /personal-data?customer&order&page", staff.Decide, "exportPersonalData", "All that is kept about one customer.", (*call).personalData),
	on("POST /personal-data/erase", staff.Decide, "erasePersonalData", "Erase a customer who has no open order. The audit stays.", (*call).erase),

	on("GET /practice/messages?page", staff.Vouch, "listMessages", "In practice only: the latest messages to customers, with their links.", (*call).phone),
}
