package export

// This file gives people and groups the ids that they have in live messages.

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"

	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

const (
	uuidBytes      = 16
	masterKeyBytes = 32
	// groupLabel starts the derivation of a group's secrets in Signal's zkgroup.
	groupLabel = "Signal_ZKGroup_20200424_GroupMasterKey_GroupSecretParams_DeriveFromMasterKey"
)

// uuidOf spells out a uuid, or returns "" if the bytes are none. Signal writes zeros for somebody unknown.
func uuidOf(b []byte) string {
	if len(b) != uuidBytes || slices.Max(b) == 0 {
		return ""
	}
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

// address has whichever of its ids a contact has.
func (c *contact) address() mirror.Address {
	address := mirror.Address{UUID: uuidOf(c.ACI)}
	if c.E164 != 0 {
		address.Number = "+" + strconv.FormatInt(int64(c.E164), 10)
	}
	if pni := uuidOf(c.PNI); pni != "" {
		address.PNI = "PNI:" + pni
	}
	return address
}

// groupChatID derives a group's public id from its master key, which cannot be had back from it.
func groupChatID(masterKey []byte) string {
	labelled := mac(make([]byte, sha256.Size), []byte(groupLabel), 0)
	keyed := mac(labelled, masterKey, 0)
	id := mac(keyed, make([]byte, 8), 1)
	return mirror.GroupPrefix + base64.StdEncoding.EncodeToString(id)
}

// mac is the HMAC-SHA256 of data and one more byte.
func mac(key, data []byte, last byte) []byte {
	hash := hmac.New(sha256.New, key)
	hash.Write(data)
	hash.Write([]byte{last})
	return hash.Sum(nil)
}
