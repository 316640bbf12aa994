package ask

// This file pages through the comments on a request, so that a result of limited size loses none.

import (
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
)

// maxComments is the most comments that one read returns.
const maxComments = 50

// Fits reports whether a reader's result has room for a request with these comments.
type Fits func(Request) bool

func allComments(Request) bool { return true }
func noComments(Request) bool  { return false }

// addComments gives view the comments that fit: first those after lastRead, oldest first, so
// that each read goes on where the last one stopped, and then the latest of those before.
func (s *Service) addComments(db store.Reader, view *Request, lastRead int64, fits Fits) error {
	total, err := db.CountComments(view.ID, 0, s.options.goneBy())
	if err != nil {
		return err
	}
	if total == 0 {
		return nil
	}
	unread, err := db.CountComments(view.ID, lastRead, s.options.goneBy())
	if err != nil {
		return err
	}
	if err := s.appendUnreadComments(db, view, lastRead, fits); err != nil {
		return err
	}
	view.NewComments = len(view.Comments)
	view.LaterComments = max(0, unread-view.NewComments)
	view.EarlierComments = max(0, total-unread)
	if view.LaterComments > 0 {
		return nil // The page is full.
	}
	return s.prependReadComments(db, view, lastRead, fits)
}

func (s *Service) appendUnreadComments(db store.Reader, view *Request, lastRead int64, fits Fits) error {
	rows, err := db.CommentsAfter(s.options.visibility(), view.ID, lastRead, maxComments)
	if err != nil {
		return err
	}
	comments, err := s.toReplies(db, rows)
	if err != nil {
		return err
	}
	for _, comment := range comments {
		if !view.tryComments(append(slices.Clone(view.Comments), comment), fits) {
			break
		}
	}
	return nil
}

func (s *Service) prependReadComments(db store.Reader, view *Request, lastRead int64, fits Fits) error {
	rows, err := db.CommentsUpTo(s.options.visibility(), view.ID, lastRead, maxComments-view.NewComments)
	if err != nil {
		return err
	}
	newestFirst, err := s.toReplies(db, rows)
	if err != nil {
		return err
	}
	for _, comment := range newestFirst {
		if !view.tryComments(append([]Reply{comment}, view.Comments...), fits) {
			break
		}
		view.EarlierComments = max(0, view.EarlierComments-1)
	}
	return nil
}

// tryComments replaces the request's comments, and reports true, if the new ones fit.
func (r *Request) tryComments(comments []Reply, fits Fits) bool {
	longer := *r
	longer.Comments = comments
	if !fits(longer) {
		return false
	}
	r.Comments = comments
	return true
}

func (r *Request) lastCommentID() int64 {
	if len(r.Comments) == 0 {
		return 0
	}
	return r.Comments[len(r.Comments)-1].ID
}
