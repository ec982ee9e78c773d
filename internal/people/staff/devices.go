package staff

import (
	"crypto/hmac"
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strings"
	"time"
)

// DeviceProofs is what a device keeps to show who has signed in on it: a signed time for each user,
// the latest first, joined by dots. It names nobody and signs nobody in. It only gives the device a
// count of wrong passwords that nobody else can use up.
type DeviceProofs string

const (
	// DeviceLife is how long after its last sign-in a device is known.
	DeviceLife = 365 * 24 * time.Hour
	// mostUsersOfDevice allows for a tablet that the whole kitchen shares.
	mostUsersOfDevice = 20
)

func (p DeviceProofs) list() []string {
	all := strings.FieldsFunc(string(p), func(r rune) bool { return r == '.' })
	return all[:min(len(all), mostUsersOfDevice)]
}

// AddDeviceProof returns what a device is to keep once a session has begun on it.
func (r *Accounts) AddDeviceProof(held DeviceProofs, s Session) DeviceProofs {
	others := slices.DeleteFunc(held.list(), func(proof string) bool {
		_, isTheirs := r.tickets.readDeviceProof(proof, s.user)
		return isTheirs
	})
	now := binary.BigEndian.AppendUint64(nil, uint64(r.store.Now().UnixMicro()))
	proof := hex.EncodeToString(append(r.tickets.deviceMAC(now, s.user), now...))
	return DeviceProofs(strings.Join(slices.Insert(others, 0, proof), "."))
}

// lastSignIn returns when a user last signed in on a device, if they have.
func (r *Accounts) lastSignIn(held DeviceProofs, user string) (time.Time, bool) {
	for _, proof := range held.list() {
		if at, ok := r.tickets.readDeviceProof(proof, user); ok && r.store.Now().Sub(at) < DeviceLife {
			return at, true
		}
	}
	return time.Time{}, false
}

func (t Tickets) readDeviceProof(proof, user string) (signedIn time.Time, ok bool) {
	raw, err := hex.DecodeString(proof)
	if err != nil || len(raw) != macSize+timeSize || !hmac.Equal(raw[:macSize], t.deviceMAC(raw[macSize:], user)) {
		return time.Time{}, false
	}
	return time.UnixMicro(int64(binary.BigEndian.Uint64(raw[macSize:]))), true //nolint:gosec // we wrote it
}

func (t Tickets) deviceMAC(signedIn []byte, user string) []byte {
	return t.derive("device").mac(slices.Concat(signedIn, []byte(fold(user))))
}
