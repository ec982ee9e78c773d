package records

// Card is [Record].
type Card = Record
