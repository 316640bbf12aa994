package store

// Deleting a chat or an agent, or taking an agent out of a chat, changes a few rows
// however long the history is. It hides the rest, which erasure.go then removes.
//
// This file alone says what is hidden. A query reads from one of these in place of
// its table. Both databases merge them into the query, so indexes serve as before.
// A deleted chat has no members and a deleted agent is in no chat, so a query that
// goes through members needs none of them for the chat or the agent.
const (
	keptChats  = `(SELECT * FROM chats WHERE NOT deleted)`
	keptAgents = `(SELECT * FROM agents WHERE NOT deleted)`

	keptMessages   = `(SELECT * FROM messages WHERE ` + chatIsKept + `)`
	keptRequests   = `(SELECT * FROM requests WHERE ` + chatIsKept + `)`
	keptMailTokens = `(SELECT * FROM mail_tokens WHERE ` + agentIsKept + `)`
	keptSentMails  = `(SELECT * FROM sent_mails WHERE ` + chatIsKept + ` AND ` + agentIsKept + `)`

	keptInbox = `(SELECT * FROM inbox WHERE ` + inboxRowIsKept + `)`
)

const (
	// These two are no joins, so that neither database starts its plan from them.
	chatIsKept  = `NOT (SELECT deleted FROM chats WHERE id = chat_id)`
	agentIsKept = `NOT (SELECT deleted FROM agents WHERE id = agent_id)`

	// An agent that joins a chat again keeps what arrives from then on, since that has higher seqs.
	inboxRowIsKept = `NOT EXISTS (SELECT 1 FROM departures d WHERE d.agent_id = inbox.agent_id AND d.chat_id = inbox.chat_id AND d.last_seq >= inbox.seq)`

	// isOnKeptMessage is a condition on a row of files.
	isOnKeptMessage = `EXISTS (SELECT 1 FROM message_files p JOIN ` + keptMessages + ` m ON m.id = p.message_id WHERE p.file_id = files.id)`
	keptFiles       = `(SELECT * FROM files WHERE state <> 'removed' AND (state <> 'posted' OR ` + isOnKeptMessage + `))`
)

// keptRowsOf is what a backup copies of a table. It leaves out all words and files
// that were deleted, which would otherwise stay in the backup for good.
func keptRowsOf(table string) string {
	switch table {
	case "messages":
		return keptMessages
	case "requests":
		return keptRequests
	case "sent_mails":
		return keptSentMails
	case "message_files":
		return `(SELECT * FROM message_files WHERE EXISTS (SELECT 1 FROM ` + keptMessages + ` m WHERE m.id = message_id))`
	case "files":
		return keptFiles
	case "file_chunks", "thumbnails":
		return `(SELECT * FROM ` + table + ` WHERE file_id IN (SELECT id FROM ` + keptFiles + ` f))`
	case "search_segments", "search_pages":
		// The index may still have their keys. A restored hub builds it again.
		return `(SELECT * FROM ` + table + ` WHERE FALSE)`
	}
	return table
}
