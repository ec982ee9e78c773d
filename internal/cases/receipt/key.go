package receipt

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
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
