package signalclitest

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// keyStore is the folder given as --config. It has signal-cli's layout, with the fields that wigwag and the fake read.
type keyStore string

// accountList is data/accounts.json.
type accountList struct {
	Accounts []listedAccount `json:"accounts"`
	Version  int             `json:"version"`
}

type listedAccount struct {
	Path        string `json:"path"`
	Environment string `json:"environment"`
	Number      string `json:"number"`
	UUID        string `json:"uuid"`
}

// accountFile is the file in data/ that a [listedAccount] names by its Path.
type accountFile struct {
	Registered bool   `json:"registered"`
	Number     string `json:"number"`
	DeviceID   int    `json:"deviceId"`
}

func (k keyStore) dataPath(name string) string { return filepath.Join(string(k), "data", name) }

func (k keyStore) attachmentPath(id string) string {
	return filepath.Join(string(k), "attachments", filepath.Base(id))
}

// read decodes a file in data/. If there is none, into stays as it is.
func (k keyStore) read(name string, into any) error {
	data, err := os.ReadFile(k.dataPath(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

func (k keyStore) list() ([]listedAccount, error) {
	var list accountList
	err := k.read("accounts.json", &list)
	return list.Accounts, err
}

func (k keyStore) load(account listedAccount) (device Device, registered bool, err error) {
	var file accountFile
	err = k.read(account.Path, &file)
	device = Device{Person: Person{Number: account.Number, UUID: account.UUID}, ID: file.DeviceID}
	return device, file.Registered, err
}

// saveLinked writes a newly linked device's file, and then the list of accounts.
func (k keyStore) saveLinked(device Device) error {
	accounts, index, err := k.listIncluding(device)
	if err != nil {
		return err
	}
	file := accountFile{Registered: true, Number: device.Number, DeviceID: device.ID}
	if err := writeFile(k.dataPath(accounts[index].Path), encode(file)); err != nil {
		return err
	}
	return writeFile(k.dataPath("accounts.json"), encode(accountList{Accounts: accounts, Version: 2}))
}

// saveUnlinked marks a device's file as no longer registered. The account stays in the list.
func (k keyStore) saveUnlinked(device Device) error {
	accounts, index, err := k.listIncluding(device)
	if err != nil {
		return err
	}
	file := accountFile{Registered: false, Number: device.Number, DeviceID: device.ID}
	return writeFile(k.dataPath(accounts[index].Path), encode(file))
}

// listIncluding returns the list of accounts with the device's added or updated, and its index. It writes nothing.
func (k keyStore) listIncluding(device Device) (accounts []listedAccount, index int, err error) {
	accounts, err = k.list()
	if err != nil {
		return nil, 0, err
	}
	index = slices.IndexFunc(accounts, func(account listedAccount) bool { return account.Number == device.Number })
	if index < 0 {
		index = len(accounts)
		accounts = append(accounts, listedAccount{Path: strconv.Itoa(100000 + device.ID), Environment: "LIVE", Number: device.Number})
	}
	accounts[index].UUID = device.UUID
	return accounts, index, nil
}

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o600)
}
