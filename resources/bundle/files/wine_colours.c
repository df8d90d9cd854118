/* Windows 10's UISettings, which Wine 8 lacks. Qt asks it for the desktop's colours, and gets those of a light theme.
   A Windows Runtime object points at a table of methods, whose first six are the same for every object. */
#include <windows.h>

typedef struct { void *const *methods; } Object;
typedef struct { BYTE alpha, red, green, blue; } Colour;
enum { BACKGROUND, FOREGROUND };

static HRESULT WINAPI query_interface(Object *self, const GUID *wanted, Object **found)
{
    *found = self;
    return S_OK;
}

static ULONG WINAPI count_reference(Object *self) { return 1; }

static HRESULT WINAPI not_implemented(void) { return E_NOTIMPL; }

#define COMMON_METHODS \
    query_interface, count_reference, count_reference, not_implemented, not_implemented, not_implemented

static HRESULT WINAPI get_colour(Object *self, int role, Colour *colour)
{
    static const Colour white = {255, 255, 255, 255}, black = {255, 0, 0, 0}, accent = {255, 59, 91, 219};
    *colour = role == BACKGROUND ? white : role == FOREGROUND ? black : accent;
    return S_OK;
}

static void *const settings_methods[] = {COMMON_METHODS, get_colour, not_implemented, not_implemented};
static Object settings = {settings_methods};

static HRESULT WINAPI activate_instance(Object *self, Object **instance)
{
    *instance = &settings;
    return S_OK;
}

static void *const factory_methods[] = {COMMON_METHODS, activate_instance};
static Object factory = {factory_methods};

__declspec(dllexport) HRESULT WINAPI DllGetActivationFactory(void *class_name, Object **found)
{
    *found = &factory;
    return S_OK;
}
