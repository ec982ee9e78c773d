package stories_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/internal/app"
	"github.com/promisepatch/promisepatch/internal/app/keys"
	"github.com/promisepatch/promisepatch/internal/cases/view"
	"github.com/promisepatch/promisepatch/internal/people/staff"
)

func (w *world) changeUser(who caller, name, change string) string {
	w.Helper()
	return w.request(who, http.MethodPatch, w.url+"/api/v1/users/"+url.PathEscape(name), change).refusal()
}

func (w *world) tryPassword(from, user, password string) string {
	w.Helper()
	return w.post(caller{"X-Forwarded-For": from}, "/session", fmt.Sprintf(`{"user": %q, "password": %q}`, user, password)).refusal()
}

func (w *world) isIn(who caller) bool {
	w.Helper()
	return w.request(who, http.MethodGet, w.url+"/api/v1/cases", "").refusal() == ""
}

func TestTheOwnerChoosesHerPasswordOnce(t *testing.T) {
	w := newWorld(t, hollowOak, func(c *app.Config) { c.OwnerPassword = "" })
	choose := func(path, password, again string) int {
		return w.submit(w.url+path, url.Values{"password": {password}, "again": {again}, "back": {path}}).status
	}
	assert.Equal(t, "wrong_password", w.post(nil, "/session", `{"user": "owner", "password": ""}`).refusal())
	assert.Equal(t, http.StatusNotFound, choose("/setup/guess", ownerPassword, ownerPassword))
	assert.Equal(t, http.StatusUnprocessableEntity, choose(w.app.SetupPath, "short", "short"))
	assert.Equal(t, http.StatusUnprocessableEntity, choose(w.app.SetupPath, ownerPassword, "something else"))
	assert.Equal(t, http.StatusOK, choose(w.app.SetupPath, ownerPassword, ownerPassword))
	assert.Equal(t, http.StatusNotFound, choose(w.app.SetupPath, "a second password", "a second password"))
	assert.True(t, w.isIn(w.signIn("owner", ownerPassword)))
}

func TestATicketResetsAPasswordOnceAndWithinADay(t *testing.T) {
	w := newWorld(t, hollowOak)
	key := w.config.Key.For(keys.Tickets)
	reset := func(ticket string) string {
		return w.post(nil, "/setup", fmt.Sprintf(`{"ticket": %q, "password": "a password anew"}`, ticket)).refusal()
	}
	w.sql("UPDATE users SET password_set_at = now() - interval '1 week'")
	assert.Equal(t, "setup_closed", reset(staff.Tickets(key).For("owner", time.Now().Add(-25*time.Hour))))
	assert.Equal(t, "setup_closed", reset(staff.Tickets("another folder's key").For("owner", time.Now())))
	assert.Equal(t, "no_such_user", reset(staff.Tickets(key).For("nobody", time.Now())))
	assert.True(t, w.isIn(w.owner))

	ticket := staff.Tickets(key).For("Owner", time.Now())
	assert.Empty(t, reset(ticket))
	assert.Equal(t, "setup_closed", reset(ticket))
	assert.False(t, w.isIn(w.owner))
	assert.Equal(t, "wrong_password", w.tryPassword("", "owner", ownerPassword))
	assert.Empty(t, w.tryPassword("", "owner", "a password anew"))
}

func TestASessionEndsWhenItExpiresOrIsRevokedAndFollowsItsUsersRole(t *testing.T) {
	w := newWorld(t, hollowOak)
	wil := w.hire("Wil  O'Hara", "worker")
	require.Empty(t, w.changeUser(w.owner, "wil o’hara", `{"role": "observer"}`))
	assert.Equal(t, "read_only", w.post(wil, "/cases", noRaspberries).refusal())

	for _, change := range []string{`{"sign_out": true}`, fmt.Sprintf(`{"password": %q}`, staffPassword), `{"disabled": true}`} {
		wil = w.signIn("WIL O'HARA", staffPassword)
		require.Empty(t, w.changeUser(w.owner, "Wil O'Hara", change))
		assert.False(t, w.isIn(wil), change)
	}
	assert.Equal(t, "wrong_password", w.tryPassword("", "Wil O'Hara", staffPassword))

	elsewhere := w.signIn("owner", ownerPassword)
	change := func(current string) string {
		return w.post(w.owner, "/session/password", fmt.Sprintf(`{"current": %q, "password": "a password anew"}`, current)).refusal()
	}
	assert.Equal(t, "wrong_current_password", change("a guess"))
	assert.Empty(t, change(ownerPassword))
	assert.False(t, w.isIn(elsewhere))

	anew := w.signIn("owner", "a password anew")
	w.advance(staff.SessionLife)
	assert.False(t, w.isIn(anew))
}

func TestAKitchenKeepsAnOwnerAndItsNamesApart(t *testing.T) {
	w := newWorld(t, hollowOak)
	assert.Equal(t, "last_owner", w.changeUser(w.owner, "owner", `{"disabled": true}`))
	assert.Equal(t, "no_such_user", w.changeUser(w.owner, "nobody", `{}`))
	for name, code := range map[string]string{"OWNER": "name_taken", "customer": "name_taken", "service:agent": "bad_name", " ": "bad_name", "..": "bad_name", strings.Repeat("é", 61): "bad_name"} {
		assert.Equal(t, code, w.post(w.owner, "/users", fmt.Sprintf(`{"user": %q, "role": "worker", "password": %q}`, name, staffPassword)).refusal(), name)
	}
	assert.Equal(t, "bad_role", w.post(w.owner, "/users", fmt.Sprintf(`{"user": "Sid", "role": "service", "password": %q}`, staffPassword)).refusal())

	stepDown, refusals := map[string]caller{"owner": w.owner, "Ora": w.hire("Ora", "owner")}, make(chan string, 2)
	var together sync.WaitGroup
	for name, who := range stepDown {
		together.Go(func() { refusals <- w.changeUser(who, name, `{"role": "worker"}`) })
	}
	together.Wait()
	assert.ElementsMatch(t, []string{"", "last_owner"}, []string{<-refusals, <-refusals})

	w.sql("UPDATE users SET disabled = true WHERE name = 'owner'")
	assert.False(t, w.isIn(service), "the agent's token reports in her name")
}

func TestATokenReportsAsItsWorkerUntilItOrTheyGo(t *testing.T) {
	w := newWorld(t, hollowOak)
	w.hire("Wil", "worker")
	till := caller{"Authorization": "Bearer " + decode[struct{ Token string }](w, w.post(w.owner, "/tokens", `{"name": "till", "worker": "wil"}`)).Token}
	assert.Equal(t, "name_taken", w.post(w.owner, "/tokens", `{"name": "till"}`).refusal())
	assert.Equal(t, "no_such_worker", w.post(w.owner, "/tokens", `{"name": "door", "worker": "nobody"}`).refusal())
	view := decode[view.Case](w, w.post(till, "/cases", noRaspberries))
	assert.Equal(t, []string{"Wil", "till", "Wil"}, []string{view.ReportedBy, view.Via, view.Ledger[0].By})
	assert.NotContains(t, w.request(w.owner, http.MethodGet, w.url+"/api/v1/people", "").body, "pp_")

	for _, disabled := range []bool{true, false} {
		require.Empty(t, w.changeUser(w.owner, "Wil", fmt.Sprintf(`{"disabled": %t}`, disabled)))
		assert.Equal(t, !disabled, w.isIn(till))
	}
	require.Empty(t, w.request(w.owner, http.MethodDelete, w.url+"/api/v1/tokens/till", "").refusal())
	assert.False(t, w.isIn(till))
}

func TestGuessingAPasswordLocksOutTheGuesserAndNotItsOwner(t *testing.T) {
	w := newWorld(t, hollowOak)
	const guesser, kitchen = "203.0.113.9", "203.0.113.1"
	for range 10 {
		require.Equal(t, "wrong_password", w.tryPassword(guesser, "owner", "a guess"))
	}
	assert.Equal(t, "too_many_tries", w.tryPassword(guesser, "Owner ", ownerPassword))
	assert.Empty(t, w.tryPassword(kitchen, "owner", ownerPassword))
	for i := range 40 {
		require.Equal(t, "wrong_password", w.tryPassword(guesser, fmt.Sprint("user", i), "a guess"))
	}
	assert.Equal(t, "too_many_tries", w.tryPassword(guesser, "one more", "a guess"))

	w.advance(15 * time.Minute)
	assert.Empty(t, w.tryPassword(guesser, "owner", ownerPassword))
	assert.Equal(t, "wrong_password", w.post(nil, "/session", `{"user": "nobody\u0000", "password": ""}`).refusal())
}

// device returns a browser that sends every request from one address, and keeps its cookies.
func (w *world) device(address string) *plainBrowser {
	w.Helper()
	b := w.browsePlainly(nil)
	b.client.Transport = caller{"X-Forwarded-For": address}
	return b
}

// signInAs uses the console's form, and returns the status of the page that it leads to.
func (b *plainBrowser) signInAs(user, password string) int {
	b.Helper()
	return b.open("/sign-in").send("sign-in", url.Values{"user": {user}, "password": {password}}).status
}

func (b *plainBrowser) signInByAPI(user, password string) int {
	b.Helper()
	credentials := fmt.Sprintf(`{"user": %q, "password": %q}`, user, password)
	return b.show(b.client.Post(b.url+"/api/v1/session", "application/json", strings.NewReader(credentials))).status
}

// useUpGuessesAtOwner sends as many wrong passwords as the name allows, from ten networks.
func (w *world) useUpGuessesAtOwner() {
	w.Helper()
	for i := range 100 {
		require.Equal(w, "wrong_password", w.tryPassword(fmt.Sprintf("2001:db8:0:%d::1", i/10), "owner", "a guess"))
	}
	require.Equal(w, "too_many_tries", w.tryPassword("203.0.113.200", "owner", ownerPassword))
}

func TestTheAddressesOfOneIPv6NetworkShareTheirGuesses(t *testing.T) {
	w := newWorld(t, hollowOak)
	for i := range 10 {
		require.Equal(t, "wrong_password", w.tryPassword(fmt.Sprintf("2001:db8:1:2:%d::1", i), "owner", "a guess"))
	}
	assert.Equal(t, "too_many_tries", w.tryPassword("2001:db8:1:2:ffff::9", "owner", "a guess"))
	assert.Empty(t, w.tryPassword("2001:db8:1:3::1", "owner", ownerPassword))

	isSlowed := false
	for i := 0; i < 200 && !isSlowed; i++ {
		isSlowed = w.request(caller{"X-Forwarded-For": fmt.Sprintf("2001:db8:1:2::%d", i)}, http.MethodGet, w.url+"/c/guess", "").status == http.StatusTooManyRequests
	}
	assert.True(t, isSlowed, "guesses at customers' links are counted in the same way")
}

func TestStrangersCannotLockOutAKnownDeviceOrTheMachineItself(t *testing.T) {
	w := newWorld(t, hollowOak)
	w.hire("Wil", "worker")
	const besideTheGuesser = "2001:db8::2"
	tablet, program, wilsPhone := w.device(besideTheGuesser), w.device(besideTheGuesser), w.device("203.0.113.7")
	require.Equal(t, http.StatusOK, tablet.signInAs("owner", ownerPassword))
	tablet.open("/more").send("sign-out", nil)
	require.Equal(t, http.StatusOK, tablet.signInAs("Wil", staffPassword))
	require.Equal(t, http.StatusOK, program.signInByAPI("owner", ownerPassword))
	require.Equal(t, http.StatusOK, wilsPhone.signInAs("Wil", staffPassword))

	w.useUpGuessesAtOwner()
	assert.Equal(t, http.StatusOK, tablet.signInAs("Owner", ownerPassword))
	assert.Equal(t, http.StatusOK, program.signInByAPI("owner", ownerPassword))
	assert.Empty(t, w.tryPassword("", "owner", ownerPassword))
	assert.Equal(t, http.StatusTooManyRequests, wilsPhone.signInAs("owner", ownerPassword), "it is known for Wil alone")
	madeUp := caller{"X-Forwarded-For": "203.0.113.8", "Cookie": "promisepatch_device=" + strings.Repeat("00", 24)}
	assert.Equal(t, "too_many_tries", w.post(madeUp, "/session", `{"user": "owner", "password": "a guess"}`).refusal())

	for i := range 10 {
		require.Equal(t, http.StatusUnauthorized, tablet.signInAs("owner", "a guess"))
		require.Equal(t, "wrong_password", w.tryPassword(fmt.Sprint("127.0.0.", i+1), "owner", "a guess"))
	}
	require.Equal(t, http.StatusOK, tablet.signInAs("Wil", staffPassword))
	assert.Equal(t, http.StatusTooManyRequests, tablet.signInAs("owner", ownerPassword), "its own guesses are used up")
	assert.Equal(t, "too_many_tries", w.tryPassword("::1", "owner", ownerPassword))
	assert.Equal(t, http.StatusOK, program.signInByAPI("owner", ownerPassword))
}

func TestDevicesKnownFromAnEarlierPasswordShareTheirGuesses(t *testing.T) {
	w := newWorld(t, hollowOak)
	devices := []*plainBrowser{w.device("203.0.113.1"), w.device("203.0.113.2"), w.device("203.0.113.3")}
	for _, device := range devices {
		require.Equal(t, http.StatusOK, device.signInByAPI("owner", ownerPassword))
	}
	require.Empty(t, w.post(w.owner, "/session/password", fmt.Sprintf(`{"current": %q, "password": "a password anew"}`, ownerPassword)).refusal())
	w.useUpGuessesAtOwner()
	assert.Equal(t, http.StatusOK, devices[0].signInByAPI("owner", "a password anew"))
	for range 10 {
		require.Equal(t, http.StatusUnauthorized, devices[1].signInByAPI("owner", "a guess"))
	}
	assert.Equal(t, http.StatusTooManyRequests, devices[2].signInByAPI("owner", "a guess"))
	assert.Equal(t, http.StatusOK, devices[0].signInByAPI("owner", "a password anew"))
}

func (w *world) user(name string) staff.User {
	w.Helper()
	users := decode[staff.People](w, w.request(w.owner, http.MethodGet, w.url+"/api/v1/people", "")).Users
	return users[slices.IndexFunc(users, func(u staff.User) bool { return u.Name == name })]
}

func TestInABrowserEveryButtonOfAUserSavesWhatWasTyped(t *testing.T) {
	skipIfShort(t, "Chromium")
	w := newWorld(t, hollowOak)
	w.hire("Wil", "worker")
	b := w.browse(phone).asOwner()
	press := func(button, role, password string) {
		b.open("/people")
		b.tap("Wil")
		b.fill("Role", role)
		b.fill("A new password", password)
		b.tap(button, "details[open]")
		b.see("The change to Wil is saved.")
	}
	press("Sign out everywhere", "observer", "the first new one")
	assert.Equal(t, staff.User{Name: "Wil", Role: staff.Observer}, w.user("Wil"))
	assert.Empty(t, w.tryPassword("", "Wil", "the first new one"))
	press("Disable", "owner", "the second new one")
	assert.Equal(t, staff.User{Name: "Wil", Role: staff.Owner, Disabled: true}, w.user("Wil"))
	press("Enable", "worker", "the third new one")
	assert.Equal(t, staff.User{Name: "Wil", Role: staff.Worker}, w.user("Wil"))
	assert.Empty(t, w.tryPassword("", "Wil", "the third new one"))

	b.open("/people")
	b.tap("Wil")
	b.look("people-user")
	require.Empty(t, w.changeUser(w.owner, "Wil", `{"role": "observer"}`))
	b.tap("Sign out everywhere", "details[open]")
	b.see("The change to Wil is saved.")
	assert.Equal(t, staff.User{Name: "Wil", Role: staff.Observer}, w.user("Wil"), "a role that was not touched undoes nobody's change")
}

func TestGuessingAtLinksIsSlowedAndCostsTheCustomerNothing(t *testing.T) {
	w, link := askB(t, nil)
	untilSlowed := func(address string) (tries int) {
		for w.request(nil, http.MethodGet, address, "").status != http.StatusTooManyRequests {
			tries++
			require.Less(t, tries, 2000)
		}
		return tries
	}
	assert.GreaterOrEqual(t, untilSlowed(link[:len(link)-1]), 20)
	assert.GreaterOrEqual(t, untilSlowed(link), 100)
	assert.Equal(t, http.StatusSeeOther, w.answerUnseen(link, "YES"))
	w.until("Strawberry Rose Cake", func() string { return string(*w.order("B").Lines[0].Recipe) })
}

// answerUnseen answers through a link, and does not go on to look at the page.
func (w *world) answerUnseen(link, words string) int {
	request, err := http.NewRequestWithContext(w.Context(), http.MethodPost, link, strings.NewReader("answer="+words))
	require.NoError(w, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	answer, err := http.DefaultTransport.RoundTrip(request)
	require.NoError(w, err)
	defer answer.Body.Close()
	return answer.StatusCode
}

func TestSigningInLeadsOnlyToThisSite(t *testing.T) {
	w := newWorld(t, hollowOak)
	for then, where := range map[string]string{"/desk?page=2": "/desk?page=2", "//example.com": "/", `/\example.com`: "/", "https://example.com": "/", "/\t/example.com": "/"} {
		form := url.Values{"user": {"owner"}, "password": {ownerPassword}, "then": {then}, "back": {"/sign-in"}}
		answer := w.request(caller{"Content-Type": "application/x-www-form-urlencoded", "HX-Request": "true"}, http.MethodPost, w.url+"/sign-in", form.Encode())
		assert.Equal(t, where, answer.header.Get("HX-Redirect"), then)
	}
}
