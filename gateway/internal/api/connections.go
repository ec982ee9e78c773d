package api

import (
	"github.com/promisepatch/promisepatch/gateway/internal/office"
	"github.com/promisepatch/promisepatch/internal/app/doctor"
	"github.com/promisepatch/promisepatch/internal/messaging/contacts"
	"github.com/promisepatch/promisepatch/internal/people/privacy"
)

func (c *call) ownAddresses(nothing) (contacts.Own, error) {
	return c.Switchboard.Own(c.ctx(), c.by.Actor)
}

func (c *call) changeOwnAddresses(change contacts.Change) (contacts.Own, error) {
	if err := c.Switchboard.ChangeOwn(c.ctx(), c.by.Actor, change); err != nil {
		return contacts.Own{}, err
	}
	return c.ownAddresses(nothing{})
}

func (c *call) examine(e office.Examination) (doctor.Report, error) {
	return c.Examine(c.ctx(), c.by.Actor, e)
}

func (c *call) invite(g contacts.Guest) (contacts.Invitation, error) {
	return c.Switchboard.Invite(c.ctx(), c.by.Actor, g)
}

func (c *call) personalData(nothing) (privacy.Dossier, error) {
	d, err := c.Registry.Export(c.ctx(), c.by.Actor, office.Subject(c))
	d.Cut(c.wholePage())
	return d, err
}

func (c *call) erase(s privacy.Subject) (privacy.Leftovers, error) {
	return c.Registry.Erase(c.ctx(), c.by, s)
}
