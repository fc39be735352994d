// Suggest the browser's time zone for a new course.
const select = document.querySelector("select[name=time_zone]");
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (!select.value && [...select.options].some(({ value }) => value === zone)) select.value = zone;
