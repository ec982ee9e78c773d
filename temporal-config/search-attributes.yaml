# What cases can be found by in Temporal, as name: type. Ids and states only, nothing personal.
CaseId: Keyword
CaseState: Keyword
