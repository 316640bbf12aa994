package label

import "strings"

// Devices lists the device ids that the labels here have on the account with this uuid.
// It leaves out a label whose files cannot be read, and an existing daemon, whose files are not ours.
func (h Home) Devices(uuid string) (devices []int) {
	labels, _ := h.List()
	for _, l := range labels {
		accounts, _, _ := readAccounts(l.ConfigDir())
		for _, account := range accounts {
			if !strings.EqualFold(account.UUID, uuid) {
				continue
			}
			var keys struct{ DeviceID int }
			if _, err := readJSON(account.keysPath(l.ConfigDir()), &keys); err != nil {
				continue
			}
			if keys.DeviceID > 0 {
				devices = append(devices, keys.DeviceID)
			}
		}
	}
	return devices
}
