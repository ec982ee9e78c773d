package stories_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/internal/app"
)

// A cable leads to the database. It can be cut, or fall silent with every connection left open.
type cable struct {
	url    string
	isCut  atomic.Bool
	silent sync.RWMutex // locked while nothing passes
	ends   sync.Map
}

func newCable(t *testing.T, databaseURL string) *cable {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	u, err := url.Parse(databaseURL)
	require.NoError(t, err)
	socket := filepath.Join(u.Query().Get("host"), ".s.PGSQL."+u.Query().Get("port"))
	u.Host, u.RawQuery = listener.Addr().String(), "sslmode=disable"
	c := &cable{url: u.String()}
	t.Cleanup(func() { _ = listener.Close(); c.cut() })
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			c.ends.Store(near, nil)
			if c.isCut.Load() {
				_ = near.Close()
			} else if far, err := net.Dial("unix", socket); err == nil {
				go c.carry(near, far)
				go c.carry(far, near)
			}
		}
	}()
	return c
}

func (c *cable) carry(to, from net.Conn) {
	defer to.Close()
	_, _ = io.Copy(gated{to, &c.silent}, from)
}

type gated struct {
	to     io.Writer
	silent *sync.RWMutex
}

func (g gated) Write(p []byte) (int, error) {
	g.silent.RLock()
	defer g.silent.RUnlock()
	return g.to.Write(p)
}

func (c *cable) cut() {
	c.isCut.Store(true)
	for end := range c.ends.Range {
		_ = end.(net.Conn).Close()
	}
}

func (w *world) readyz() response { return w.request(nil, http.MethodGet, w.url+"/readyz", "") }

// refuses holds that each request is answered 503 with its words. They are sent together, since each may take seconds.
func (w *world) refuses(requests map[string]func() response) {
	w.Helper()
	var together sync.WaitGroup
	for words, request := range requests {
		together.Go(func() {
			answer := request()
			assert.Equal(w, http.StatusServiceUnavailable, answer.status, words)
			assert.Contains(w, answer.body, words)
			assert.NotEmpty(w, answer.header.Get("Retry-After"), words)
		})
	}
	together.Wait()
}

// errorsLogged takes the errors out of the log, which is otherwise to have none.
func (w *world) errorsLogged() (text string) {
	for _, entry := range w.logs.TakeAll() {
		if entry.Level == zap.ErrorLevel {
			text += entry.Message + "\n"
		}
	}
	return text
}

func TestALostDatabaseAcknowledgesNothingAndItsReturnNeedsNobody(t *testing.T) {
	w := newWorldOnTemporal(t, hollowOak)
	line := newCable(t, w.config.DatabaseURL)
	w.restartOn(line.url)
	w.untilBIsAsked()
	_, link := w.question("B")
	requests := map[string]func() response{
		`"not_ready","detail":"The database does not answer."`: w.readyz,
		"Your answer was not recorded":                         func() response { return w.answer("B", "NO") },
		"Your link is still good":                              func() response { return w.request(nil, http.MethodGet, link, "") },
		"database_unreachable":                                 func() response { return w.post(w.owner, "/cases", noRaspberries) },
		"<p>The database does not answer.":                     func() response { return w.request(w.owner, http.MethodGet, w.url+"/", "") },
	}

	line.silent.Lock()
	began := time.Now()
	w.refuses(requests)
	assert.Less(t, time.Since(began), 20*time.Second)
	line.cut()
	line.silent.Unlock()
	w.refuses(requests)
	assert.Equal(t, http.StatusOK, w.request(nil, http.MethodGet, w.url+"/healthz", "").status)
	assert.Equal(t, []int{0, 1}, []int{w.count("replies"), w.count("cases")})

	line.isCut.Store(false)
	require.Eventually(t, func() bool { return w.readyz().status == http.StatusOK }, patience, 100*time.Millisecond)
	w.enact(`
		B answers "YES"
		the case comes to show "state": "settled"
		B was written to 1 time`)
	assert.Contains(t, w.errorsLogged(), "The database does not answer.")
}

func TestAFullDiskAcknowledgesNothingAndSendsNoMessageTwice(t *testing.T) {
	var isShort atomic.Bool
	w := newWorldOnTemporal(t, hollowOak, func(c *app.Config) {
		c.CheckRoom = func() (err error) {
			if isShort.Load() {
				err = io.ErrShortWrite
			}
			return err
		}
	})
	isShort.Store(true)
	w.refuses(map[string]func() response{"disk is full, or nearly": w.readyz})
	isShort.Store(false)

	// As on a real one, rows can still be read and changed in place. A sequence counts the refusals, since it outlasts them.
	w.sql(`CREATE SEQUENCE refusals; CREATE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS
		$$ BEGIN PERFORM nextval('refusals'); RAISE disk_full USING MESSAGE = 'No space left on device'; END $$`)
	w.report(noRaspberries)
	w.sql("CREATE TRIGGER full_disk BEFORE INSERT ON messages EXECUTE FUNCTION full_disk()")
	w.confirm()
	require.Eventually(t, func() bool { return w.count("refusals WHERE last_value >= 3") > 0 }, patience, 100*time.Millisecond)
	w.sql("CREATE TRIGGER full_disk BEFORE INSERT ON replies EXECUTE FUNCTION full_disk()")
	w.sql("CREATE TRIGGER full_disk BEFORE INSERT ON movements EXECUTE FUNCTION full_disk()")
	movements := w.count("movements")
	w.refuses(map[string]func() response{
		"The database's disk is full.": w.readyz,
		"Your answer was not recorded": func() response { return w.answer("B", "NO") },
		"disk_full":                    func() response { return w.post(w.owner, "/stock", `{"ingredient": "eggs", "change": "1"}`) },
	})
	w.sql(`DROP TRIGGER full_disk ON replies;
		CREATE CONSTRAINT TRIGGER full_disk AFTER INSERT ON replies INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION full_disk()`)
	w.refuses(map[string]func() response{"Your answer may not have been recorded": func() response { return w.answer("B", "NO") }})
	assert.Equal(t, []int{0, movements}, []int{w.count("replies"), w.count("movements")})

	for _, table := range []string{"replies", "movements", "messages"} {
		w.sql("DROP TRIGGER full_disk ON " + table)
	}
	w.enact(`
		B answers "YES"
		the case comes to show "state": "settled"`)
	assert.Equal(t, "[amended A: Strawberry Almond Cake amended B: Strawberry Rose Cake] [sent B: question]", fmt.Sprint(w.shop.amendments(), w.messages()))
	require.Eventually(t, func() bool { return w.readyz().status == http.StatusOK }, patience, 100*time.Millisecond)
	assert.Equal(t, "The database's disk is full. Whatever needs it is refused or waits until that is put right.\n", w.errorsLogged())
}
