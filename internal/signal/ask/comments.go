package ask

import (
	"context"
	"slices"
)

// maxComments is the most comments that one read returns.
const maxComments = 50

// Fits reports whether a reader's result has room for a request with these comments.
type Fits func(Request) bool

func always(Request) bool { return true }
func never(Request) bool  { return false }

// addComments gives view the comments that fit: first the unread ones, oldest first, so
// that each read goes on where the last one stopped, and then the latest of those before.
func (d *Desk) addComments(ctx context.Context, q querier, view *Request, lastRead int64, fits Fits) error {
	total, err := d.countComments(ctx, q, view.ID, 0)
	if err != nil {
		return err
	}
	if total == 0 {
		return nil
	}
	unreadCount, err := d.countComments(ctx, q, view.ID, lastRead)
	if err != nil {
		return err
	}
	unread, err := d.replies(ctx, q, `y.request = ? AND comment AND y.id > ? ORDER BY y.id LIMIT ?`, view.ID, lastRead, maxComments)
	if err != nil {
		return err
	}
	for _, comment := range unread {
		if !view.tryComments(append(slices.Clone(view.Comments), comment), fits) {
			break
		}
	}
	view.NewComments = len(view.Comments)
	view.LaterComments = max(0, unreadCount-view.NewComments)
	view.EarlierComments = max(0, total-unreadCount)
	if view.LaterComments > 0 {
		return nil
	}

	read, err := d.replies(ctx, q, `y.request = ? AND comment AND y.id <= ? ORDER BY y.id DESC LIMIT ?`, view.ID, lastRead, maxComments-view.NewComments)
	if err != nil {
		return err
	}
	for _, comment := range read {
		if !view.tryComments(append([]Reply{comment}, view.Comments...), fits) {
			break
		}
		view.EarlierComments = max(0, view.EarlierComments-1)
	}
	return nil
}

func (d *Desk) countComments(ctx context.Context, q querier, request string, after int64) (int, error) {
	return value[int](ctx, q, `SELECT count(*) FROM ask_replies WHERE request = $1 AND comment AND id > $2 AND coalesce(gone_at > $3, 1)`,
		request, after, d.options.goneBy())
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

func lastComment(r Request) int64 {
	if len(r.Comments) == 0 {
		return 0
	}
	return r.Comments[len(r.Comments)-1].ID
}
