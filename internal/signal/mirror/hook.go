package mirror

// Hook lets another package take part in the receiver's transactions, so that what it
// stores is committed with the messages that caused it. An error rolls the whole write back.
type Hook interface {
	// OnIngest is given what one [Mirror.Ingest] brought, whether or not the mirror stores those chats.
	OnIngest(Tx, []Arrival) error
	// OnJoin is given the whole text of a version of a message that was stored cut.
	OnJoin(tx Tx, chat string, version MessageID, text string) error
	// OnScrub removes text that has expired, and all that arrived up to keptSince.
	// keptSince is negative where there is no retention limit.
	OnScrub(tx Tx, keptSince int64) error
}

// Arrival is a message, edit, delete or reaction in a direct chat. Its Chat and the authors that it names are [Person.ID]s.
type Arrival struct {
	Event
	Author string
	Device int
	// Synced says that another device of this account wrote it, as the owner's apps do.
	Synced bool
	// Removed is the emoji that a reaction takes back.
	Removed string
	// ServerReceived and ServerDelivered are by the clock of Signal's server.
	ServerReceived, ServerDelivered int64
}

// collectArrival keeps an event for the hook, if there is one and the event is an [Arrival].
func (in *ingestion) collectArrival(p *parsedLine, e Event) error {
	if in.options.Hook == nil || !isArrival(e) {
		return nil
	}
	envelope := &p.Envelope
	arrival := Arrival{
		Event: e, Author: e.From.id(), Device: envelope.SourceDevice, Synced: envelope.SyncMessage != nil, Removed: p.removed,
		ServerReceived: envelope.ServerReceivedTimestamp, ServerDelivered: envelope.ServerDeliveredTimestamp,
	}
	people := []*string{&arrival.Author, &arrival.Chat, &arrival.Target.Author}
	if e.Quote != nil {
		quote := *e.Quote // The event's own quote must stay as it is.
		arrival.Quote = &quote
		people = append(people, &quote.ID.Author)
	}
	for _, id := range people {
		if *id == "" || addressOf(*id).UUID != "" {
			continue
		}
		// A number or a PNI is replaced by the id of the person whose alias it is.
		person, err := value[string](in.ctx, in.tx, `SELECT coalesce((`+ownerOfAlias+`), $1)`, *id)
		if err != nil {
			return err
		}
		*id = person
	}
	in.arrivals = append(in.arrivals, arrival)
	return nil
}

func isArrival(e Event) bool {
	if e.Chat == "" || isGroup(e.Chat) {
		return false
	}
	switch e.Kind {
	case Posted, Edited, Deleted, Reacted:
		return e.check() == nil
	}
	return false
}
