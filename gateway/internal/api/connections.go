package api

import (
	"github.com/promisepatch/promisepatch/gateway/internal/backend"
	"github.com/promisepatch/promisepatch/internal/app/doctor"
	"github.com/promisepatch/promisepatch/internal/messaging/contacts"
	"github.com/promisepatch/promisepatch/internal/people/privacy"
)

func (c *call) ownAddresses(nothing) (contacts.Own, error) {
	return c.Contacts.Own(c.ctx(), c.by.Actor)
}

func (c *call) changeOwnAddresses(change contacts.Change) (contacts.Own, error) {
	if err := c.Contacts.ChangeOwn(c.ctx(), c.by.Actor, change); err != nil {
		return contacts.Own{}, err
	}
	return c.ownAddresses(nothing{})
}

func (c *call) checkConnections(e backend.Examination) (doctor.Report, error) {
	return c.CheckConnections(c.ctx(), c.by.Actor, e)
}

func (c *call) invite(g contacts.Guest) (contacts.Invitation, error) {
	return c.Contacts.Invite(c.ctx(), c.by.Actor, g)
}

func (c *call) personalData(nothing) (privacy.Dossier, error) {
	d, err := c.Privacy.Export(c.ctx(), c.by.Actor, backend.Subject(c))
	d.Cut(c.defaultPage())
	return d, err
}

func (c *call) erase(s privacy.Subject) (privacy.Leftovers, error) {
	return c.Privacy.Erase(c.ctx(), c.by, s)
}
