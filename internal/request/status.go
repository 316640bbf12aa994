package request

// Status says where a request stands. It starts as [Pending] and changes exactly once.
type Status string

const (
	Pending   Status = "pending"
	Approved  Status = "approved"
	Declined  Status = "declined"
	Answered  Status = "answered"
	Expired   Status = "expired"
	Cancelled Status = "cancelled"
)

// Statuses lists every [Status].
var Statuses = []Status{Pending, Approved, Declined, Answered, Expired, Cancelled}
