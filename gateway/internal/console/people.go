package console

import (
	"github.com/promisepatch/promisepatch/gateway/internal/backend"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/web/paging"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

type signInPage struct {
	Then      string
	HasUnsent bool
}

func (v *visit) signInPage() error {
	if unsent, isKept := v.keptForm(); isKept {
		return v.render("sign_in", signInPage{Then: unsent.address(), HasUnsent: true})
	}
	return v.render("sign_in", signInPage{Then: localAddress(v.QueryParam("then"))})
}

func (v *visit) startSession(next string) func(staff.Session, error) (string, error) {
	return func(s staff.Session, err error) (string, error) {
		if err == nil {
			v.SetSessionCookies(v, s)
		}
		return next, err
	}
}

func (v *visit) credentials() staff.Credentials {
	return staff.Credentials{User: v.formValue("user"), Password: v.formValue("password")}
}

func (v *visit) signIn() (string, error) {
	return v.startSession(localAddress(v.formValue("then")))(v.Accounts.SignIn(v.ctx(), v.credentials(), backend.Client(v)))
}

func (v *visit) signOut() (string, error) {
	v.dropKeptForm()
	return "/sign-in", v.SignOut(v)
}

func (v *visit) enterDemo() error {
	next, err := v.startSession("/")(v.Accounts.Enter(v.ctx(), v.Param("ticket")))
	if err != nil {
		return err
	}
	return v.goTo(next)
}

func (v *visit) setupPage() error {
	user, err := v.Accounts.Holder(v.ctx(), v.Param("ticket"))
	if err != nil {
		return err
	}
	return v.render("setup", user)
}

// newPassword requires the password to be typed twice, so that a typo cannot lock its user out.
func (v *visit) newPassword() (string, error) {
	if v.formValue("password") != v.formValue("again") {
		return "", problem.New(problem.Invalid, "passwords_differ", "The two passwords differ.").In("again")
	}
	return v.formValue("password"), nil
}

func (v *visit) setUp() (string, error) {
	password, err := v.newPassword()
	if err != nil {
		return "", err
	}
	return v.startSession("/")(v.Accounts.SetUp(v.ctx(), v.Param("ticket"), password))
}

func (v *visit) morePage() error { return v.render("more", nil) }

func (v *visit) changePassword() (string, error) {
	password, err := v.newPassword()
	if err != nil {
		return "", err
	}
	next, err := v.startSession("/")(v.Accounts.ChangePassword(v.ctx(), v.by.Actor, staff.PasswordChange{Current: v.formValue("current"), Password: password}, backend.Client(v)))
	if err == nil {
		v.flash("Your password is changed, and you are signed out everywhere else.")
	}
	return next, err
}

type peoplePage struct {
	staff.People
	Roles, Workers []option
	Token          string
}

var roles = []option{
	{string(staff.Worker), "Worker: reports and approves"},
	{string(staff.Observer), "Observer: only looks"},
	{string(staff.Owner), "Owner: decides, and manages people"},
}

func (v *visit) peoplePage() error {
	page, err := backend.Page(v)
	if err != nil {
		return err
	}
	people, err := v.Accounts.People(v.ctx(), v.by.Actor)
	if err != nil {
		return err
	}
	return v.render("people", peoplePage{people.Cut(paging.Of(page, rowsAPage)), roles, workersAmong(people), v.submitted.token})
}

func (v *visit) addUser() (string, error) {
	err := v.Accounts.AddUser(v.ctx(), v.by.Actor, staff.NewUser{Credentials: v.credentials(), Role: staff.Role(v.formValue("role"))})
	if err == nil {
		v.flash("%s can sign in now.", v.formValue("user"))
	}
	return "", err
}

// changeUser saves what was typed, whichever button sent it, and does what that button adds.
func (v *visit) changeUser() (string, error) {
	var change staff.UserChange
	if role := v.formValue("role"); role != v.formValue("role_shown") { // or an old page would undo another owner's change
		change.Role = new(staff.Role(role))
	}
	if password := v.formValue("password"); password != "" {
		change.Password = &password
	}
	switch do := v.formValue("do"); do {
	case "sign-out":
		change.SignOut = true
	case "disable", "enable":
		change.Disabled = new(do == "disable")
	}
	err := v.Accounts.ChangeUser(v.ctx(), v.by.Actor, v.Param("user"), change)
	if err == nil {
		v.flash("The change to %s is saved.", v.Param("user"))
	}
	return "", err
}

func (v *visit) makeToken() (_ string, err error) {
	v.submitted.token, err = v.Accounts.MakeToken(v.ctx(), v.by.Actor, staff.NewToken{Name: v.formValue("name"), Worker: v.formValue("worker")})
	return "", err
}

func (v *visit) revokeToken() (string, error) {
	err := v.Accounts.RevokeToken(v.ctx(), v.by.Actor, v.Param("token"))
	if err == nil {
		v.flash("The token %s no longer works.", v.Param("token"))
	}
	return "", err
}

func workersAmong(people staff.People) (workers []option) {
	for _, user := range people.Users {
		if !user.Disabled && user.Role != staff.Observer {
			workers = append(workers, optionsOf(user.Name)...)
		}
	}
	return workers
}
