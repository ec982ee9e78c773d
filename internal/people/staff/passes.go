package staff

import (
	"crypto/hmac"
	"encoding/base64"
	"encoding/json"
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/engine"
)

// A pass is the bearer token of the console's assistant, for one thing that a person says to it. It has
// a service's rights, not theirs, and is stored nowhere.
type pass struct {
	Worker string        `json:"worker"`
	Only   engine.CaseID `json:"only"`
	Until  time.Time     `json:"until"`
}

const (
	passPrefix = "pass_"
	passLife   = time.Minute
)

// Pass returns a token that reports in a person's name and, if a case is given, reaches no other.
func (r *Accounts) Pass(by Actor, only engine.CaseID) (string, error) {
	if err := by.May(Vouch); err != nil {
		return "", err
	}
	signed, err := json.Marshal(pass{by.name, only, r.store.Now().Add(passLife)})
	return passPrefix + base64.RawURLEncoding.EncodeToString(append(r.tickets.derive(passPrefix).mac(signed), signed...)), err
}

func (t Tickets) readPass(token string, now time.Time) (Actor, bool) {
	text, isPass := strings.CutPrefix(token, passPrefix)
	raw, err := base64.RawURLEncoding.DecodeString(text)
	var p pass
	if !isPass || err != nil || len(raw) < macSize || !hmac.Equal(raw[:macSize], t.derive(passPrefix).mac(raw[macSize:])) ||
		json.Unmarshal(raw[macSize:], &p) != nil || now.After(p.Until) {
		return Actor{}, false
	}
	return Actor{name: "service:" + p.Worker + "'s assistant", role: Service, worker: p.Worker, only: p.Only}, true
}
