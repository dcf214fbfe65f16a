#include "ui/screen.h"

#include <curses.h>
#include <errno.h>
#include <fcntl.h>
#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/text.h"
#include "paint.h"

#define ESCAPE_DELAY_MS 40
#define CONTROL(letter) ((letter)&0x1f)

/* plain.terminfo, compiled. */
static const char plain_terminal[] =
	"b64:GgE8AA8ADwBpAagAYXJtcHJvZnx3aGF0IGV2ZXJ5IHRlcm1pbmFsIHNpbmNlIHRoZSBWVDEwMCBkb2VzIG9y"
	"IGlnbm9yZXMAAAEAAAEAAAAAAAAAAAABAFAA__8YAP__________________________CABAAP____8AAAIA__8T"
	"ABoAHgD_____IgD__zMANwA-AP__QABHAP__SwD__________________08AVAD__10A________YgD__2cA____"
	"_2wAcAD_______95AP______________________________________________________________________"
	"________________________________________________________________________________________"
	"____________________fQD__________________________________________4YAiAD_________________"
	"________________________________________________________________________________________"
	"________________________________________________________________________________________"
	"________________________________________________________________________________________"
	"________________________________________________________________________________________"
	"_________________________________________________________________________4sA____________"
	"________________________________________________________________________________________"
	"______________________________________________________________-UAJ4ADQAbWyVpJXAxJWQ7JXAy"
	"JWRyABtbSBtbSgAbW0sAG1tKABtbJWklcDElZDslcDIlZEgAG1tIABtbPzI1bAAIABtbPzI1aAAbW0MAG1tBABtb"
	"MW0AG1s_MTA0OWgAG1sybQAbWzdtABtbNG0AG1ttABtbPzEwNDlsABtbbQAbWyVwMSVkQwAKABtNABtbMzk7NDlt"
	"ABtbMyVwMSVkbQAbWzQlcDElZG0A";

/* Those that a terminal sends in another mode than its description expects, too. */
static const struct {
	int press, code;
	const char *sequences[4];
} keys[] = {
	{PRESS_UP, KEY_UP, {"\033[A", "\033OA"}},
	{PRESS_DOWN, KEY_DOWN, {"\033[B", "\033OB"}},
	{PRESS_RIGHT, KEY_RIGHT, {"\033[C", "\033OC"}},
	{PRESS_LEFT, KEY_LEFT, {"\033[D", "\033OD"}},
	{PRESS_PAGE_UP, KEY_PPAGE, {"\033[5~"}},
	{PRESS_PAGE_DOWN, KEY_NPAGE, {"\033[6~"}},
	{PRESS_HOME, KEY_HOME, {"\033[H", "\033OH", "\033[1~"}},
	{PRESS_END, KEY_END, {"\033[F", "\033OF", "\033[4~"}},
	{PRESS_HELP, KEY_F(1), {"\033OP"}},
	{PRESS_ENTER, KEY_ENTER, {"\r"}},
	{PRESS_BACKSPACE, KEY_BACKSPACE, {"\b", "\177"}},
};

static const int endings[] = {SIGINT,  SIGTERM,	  SIGHUP,  SIGQUIT, SIGUSR1, SIGUSR2, SIGSEGV,
			      SIGBUS,  SIGABRT,	  SIGILL,  SIGFPE,  SIGTRAP, SIGSYS,  SIGALRM,
			      SIGXCPU, SIGVTALRM, SIGPROF, SIGPIPE, SIGXFSZ, SIGIO,   SIGPWR};
static const int notices[] = {SIGWINCH, SIGTSTP, SIGCONT};

static struct {
	SCREEN *curses;
	FILE *keyboard;
	int wake_fd;
	struct termios modes; /* as they were found */
	struct buffer farewell;
	struct screen_traits traits;
	volatile sig_atomic_t is_open, was_disturbed, must_stop;
} screen;

/* Standard input may be the recording. */
static FILE *open_keyboard(void)
{
	return isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
}

static void close_keyboard(FILE *keyboard)
{
	if (keyboard && keyboard != stdin)
		fclose(keyboard);
}

bool screen_is_possible(void)
{
	FILE *keyboard = open_keyboard();
	bool has_keyboard = keyboard;

	close_keyboard(keyboard);
	return has_keyboard && isatty(STDOUT_FILENO) && text_compare(getenv("TERM"), "dumb") != 0;
}

void screen_abandon(void)
{
	if (!screen.is_open)
		return;
	screen.is_open = false;
	tcsetattr(STDOUT_FILENO, TCSANOW, &screen.modes);
	(void)!write(STDOUT_FILENO, screen.farewell.bytes, screen.farewell.size);
}

static void end_by_signal(int number)
{
	screen_abandon();
	signal(number, SIG_DFL);
	raise(number);
}

/* Any thread can get the signal, so the one that draws is only told. */
static void take_notice(int number)
{
	int code = errno;

	screen.must_stop |= number == SIGTSTP;
	screen.was_disturbed = true;
	eventfd_write(screen.wake_fd, 1);
	errno = code;
}

/* curses then leaves them alone. One that is ignored stays so. */
static void replace_handlers(const int *numbers, size_t count, void (*old)(int), void (*new)(int))
{
	for (size_t i = 0; i < count; i++) {
		struct sigaction action;

		if (!sigaction(numbers[i], NULL, &action) && action.sa_handler == old)
			sigaction(numbers[i],
				  &(struct sigaction){.sa_handler = new, .sa_flags = SA_RESTART},
				  NULL);
	}
}

static SCREEN *start_plain_terminal(void)
{
	setenv("TERMINFO", plain_terminal, true);

	SCREEN *curses = newterm("armprof", stdout, screen.keyboard);

	unsetenv("TERMINFO");
	return curses;
}

/* What endwin() would send, for where it cannot be called. */
static void prepare_farewell(void)
{
	static const char *const names[] = {"sgr0", "cnorm", "rmkx", "rmcup"};

	buffer_printf(&screen.farewell, "\033[999B\r\n");
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		const char *text = tigetstr(names[i]) ?: "", *padding = strstr(text, "$<");

		buffer_put(&screen.farewell, text,
			   padding ? (size_t)(padding - text) : strlen(text));
	}
}

static void set_modes(void)
{
	const char *refusal = getenv("NO_COLOR"), *type = getenv("TERM");

	cbreak();
	noecho();
	keypad(stdscr, true);
	nodelay(stdscr, true);
	idlok(stdscr, true);
	leaveok(stdscr, curs_set(0) != ERR);
	typeahead(-1);
	set_escdelay(ESCAPE_DELAY_MS);
	for (size_t i = 0; i < COUNT_OF(keys); i++)
		for (const char *const *sequence = keys[i].sequences; *sequence; sequence++)
			define_key(*sequence, keys[i].code);
	screen.traits.has_colour = !(refusal && *refusal) && type &&
				   !text_starts_with(type, "vt") && paint_start_colours();
}

struct error *screen_open(void)
{
	screen.traits.has_unicode =
		setlocale(LC_CTYPE, "") && strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
	screen.keyboard = open_keyboard();
	screen.wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (!screen.keyboard || screen.wake_fd < 0 || tcgetattr(STDOUT_FILENO, &screen.modes))
		return error_errno(errno, "cannot use the terminal (--batch needs none)");
	replace_handlers(endings, COUNT_OF(endings), SIG_DFL, end_by_signal);
	replace_handlers(notices, COUNT_OF(notices), SIG_DFL, take_notice);
	screen.curses = newterm(NULL, stdout, screen.keyboard) ?: start_plain_terminal();
	if (!screen.curses)
		return error_new("this terminal is unknown; set TERM=vt100, or give --batch");
	prepare_farewell();
	screen.is_open = true;
	set_modes();
	return NULL;
}

struct screen_traits screen_traits(void)
{
	screen.traits.width = COLS;
	screen.traits.height = LINES;
	return screen.traits;
}

void screen_wait(int fd, int timeout_ms)
{
	struct pollfd fds[] = {
		{fileno(screen.keyboard), POLLIN, 0}, {screen.wake_fd, POLLIN, 0}, {fd, POLLIN, 0}};
	eventfd_t count;

	if (poll(fds, COUNT_OF(fds), timeout_ms) > 0 && fds[1].revents)
		eventfd_read(screen.wake_fd, &count);
}

static void recover(void)
{
	struct winsize size;

	screen.was_disturbed = false;
	if (screen.must_stop) {
		screen.must_stop = false;
		endwin();
		signal(SIGTSTP, SIG_DFL);
		raise(SIGTSTP);
		replace_handlers(notices, COUNT_OF(notices), SIG_DFL, take_notice);
	} else {
		reset_prog_mode(); /* a shell resets the modes of a job that SIGSTOP has stopped */
	}
	if (!ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) && size.ws_row && size.ws_col)
		resize_term(size.ws_row, size.ws_col);
	clearok(curscr, true);
}

static bool has_hung_up(void)
{
	struct pollfd keyboard = {.fd = fileno(screen.keyboard)};

	return poll(&keyboard, 1, 0) > 0;
}

int screen_key(void)
{
	int code = screen.was_disturbed ? CONTROL('L') : getch();

	if (code == ERR)
		return has_hung_up() ? PRESS_HANG_UP : PRESS_NONE;
	if (code == CONTROL('L'))
		recover();
	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (code == keys[i].code)
			return keys[i].press;
	return code && code <= UINT8_MAX && code != CONTROL('L') ? code : PRESS_REDRAW;
}

void screen_show(const char *text)
{
	struct screen_traits traits = screen_traits();

	paint(text, &traits);
	refresh();
}

void screen_heed_signals(void)
{
	sigset_t heeded;

	sigemptyset(&heeded);
	for (size_t i = 0; i < COUNT_OF(endings); i++)
		sigaddset(&heeded, endings[i]);
	pthread_sigmask(SIG_UNBLOCK, &heeded, NULL);
}

void screen_close(void)
{
	if (!screen.is_open)
		return;
	endwin();
	screen.is_open = false;
	replace_handlers(notices, COUNT_OF(notices), take_notice, SIG_DFL);
	replace_handlers(endings, COUNT_OF(endings), end_by_signal, SIG_DFL);
	delscreen(screen.curses);
	close_keyboard(screen.keyboard);
	buffer_free(&screen.farewell);
}
