package receipt

import (
	"crypto/ed25519"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"slices"
)

// A Signer signs receipts and files of them.
type Signer struct {
	private ed25519.PrivateKey
	public  Key
}

// NewSigner returns the signer that a seed stands for.
func NewSigner(seed []byte) (Signer, error) {
	if len(seed) != ed25519.SeedSize {
		return Signer{}, fmt.Errorf("the secret that signs receipts has %d bytes, and must have %d", len(seed), ed25519.SeedSize)
	}
	private := ed25519.NewKeyFromSeed(seed)
	der, err := x509.MarshalPKIXPublicKey(private.Public())
	return Signer{private, Key{ed25519.PublicKey(private[ed25519.SeedSize:]), der}}, err
}

// Key returns the key that verifies what s signs.
func (s Signer) Key() Key { return s.public }

// A Key is a kitchen's public key.
type Key struct {
	public ed25519.PublicKey
	der    []byte
}

const pemType = "PUBLIC KEY"

// PEM returns the key as a file.
func (k Key) PEM() []byte { return pem.EncodeToMemory(&pem.Block{Type: pemType, Bytes: k.der}) }

// Fingerprint is how receipts name the key.
func (k Key) Fingerprint() Digest { return sum(k.der) }

// ParseKey reads what [Key.PEM] wrote.
func ParseKey(file []byte) (Key, error) {
	block, _ := pem.Decode(asUTF8(file))
	if block == nil || block.Type != pemType {
		return Key{}, errors.New(`it is not a public key: the kitchen's begins with "-----BEGIN PUBLIC KEY-----"`)
	}
	parsed, err := x509.ParsePKIXPublicKey(block.Bytes)
	public, isEd25519 := parsed.(ed25519.PublicKey)
	if err != nil || !isEd25519 {
		return Key{}, errors.New("it is damaged, or is not an Ed25519 key, which a kitchen's is")
	}
	return Key{public, block.Bytes}, nil
}

// A Digest is a SHA-256, in hexadecimal.
type Digest string

func sum(data []byte) Digest {
	digest := sha256.Sum256(data)
	return Digest(hex.EncodeToString(digest[:]))
}

// A Signature is an Ed25519 signature, in base64.
type Signature string

// A Seal signs an object by way of a digest of each of its members, so that an altered one can be named.
type Seal struct {
	Digests   map[string]Digest `json:"digests"`
	Signature Signature         `json:"signature"`
}

// A purpose begins what is signed, so that a signature of one sort of thing fits no other.
type purpose string

const (
	ofReceipt purpose = "promisepatch receipt 1\n"
	ofFile    purpose = "promisepatch file 1\n"
)

// seal returns a value as JSON, and its seal.
func seal[Value any](s Signer, p purpose, value Value) ([]byte, Seal, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, Seal{}, err
	}
	digests := objectOf(text).digests()
	signed, err := json.Marshal(digests)
	signature := ed25519.Sign(s.private, slices.Concat([]byte(p), canonical(signed)))
	return text, Seal{digests, Signature(base64.StdEncoding.EncodeToString(signature))}, err
}

func (k Key) hasSigned(p purpose, digests map[string]Digest, signature Signature) bool {
	signed, err := json.Marshal(digests)
	raw, _ := base64.StdEncoding.DecodeString(string(signature))
	isPlain := base64.StdEncoding.EncodeToString(raw) == string(signature) // decoding accepts line breaks and spare bits
	return err == nil && isPlain && ed25519.Verify(k.public, slices.Concat([]byte(p), canonical(signed)), raw)
}

// A Document is a [Receipt] as it was signed. It stays JSON, so that no later version can lose a field of it.
type Document []byte

// MarshalJSON implements [json.Marshaler].
func (d Document) MarshalJSON() ([]byte, error) { return json.RawMessage(d).MarshalJSON() }

// UnmarshalJSON implements [json.Unmarshaler].
func (d *Document) UnmarshalJSON(text []byte) error { return (*json.RawMessage)(d).UnmarshalJSON(text) }

// Read returns what the document says.
func (d Document) Read() (r Receipt, err error) {
	err = json.Unmarshal(d, &r)
	return r, err
}

// Signed is a receipt with its personal words and its seal beside it.
type Signed struct {
	Receipt  Document `json:"receipt"`
	Personal Personal `json:"personal"`
	Seal
}

// Sign fills in a receipt's format, key and personal digests, and signs it.
func (s Signer) Sign(r Receipt, personal Personal) (Signed, error) {
	words, err := json.Marshal(personal)
	if err != nil {
		return Signed{}, err
	}
	r.Format, r.Key, r.PersonalDigests = Format, s.public.Fingerprint(), map[Label]Digest{}
	for label, digest := range objectOf(words).digests() {
		r.PersonalDigests[Label(label)] = digest
	}
	document, sealed, err := seal(s, ofReceipt, r)
	return Signed{document, personal, sealed}, err
}
