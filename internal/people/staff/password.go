package staff

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"

	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// ShortestPassword is in characters.
const ShortestPassword = 10

// CheckPassword returns an error if a password is too weak to be chosen.
func CheckPassword(password string) error {
	if utf8.RuneCountInString(password) < ShortestPassword {
		return problem.New(problem.Invalid, "weak_password", "The password needs at least %d characters.", ShortestPassword).In("password")
	}
	return nil
}

// A hash is Argon2id in the PHC string format, so that it names its own costs.
const (
	defaultHashMemoryKiB = 19 * 1024
	hashPasses           = 2
)

// hashing bounds the memory that a crowd of sign-ins can take.
var hashing = make(chan struct{}, 2)

func (r *Accounts) hashPassword(password string) string {
	return r.hashWith([]byte(rand.Text()), password)
}

func (r *Accounts) hashWith(salt []byte, password string) string {
	hashing <- struct{}{}
	defer func() { <-hashing }()
	memory := cmp.Or(r.HashMemoryKiB, defaultHashMemoryKiB)
	key, encode := argon2.IDKey([]byte(password), salt, hashPasses, memory, 1, 32), base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf("$argon2id$v=%d$m=%d,t=%d,p=1$%s$%s", argon2.Version, memory, hashPasses, encode(salt), encode(key))
}

// passwordMatches takes as long for a user who does not exist, whose hash is empty.
func (r *Accounts) passwordMatches(hash, password string) bool {
	var salt []byte
	if fields := strings.Split(hash, "$"); len(fields) == 6 {
		salt, _ = base64.RawStdEncoding.DecodeString(fields[4])
	}
	return equal(r.hashWith(salt, password), hash)
}
