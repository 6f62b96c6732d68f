// Signing in again from another tab changes the token that this page was given.
export function csrfToken(form) {
  return document.cookie.match(/hearken_csrf=(\w+)/)?.[1] ?? form.elements.csrfmiddlewaretoken.value;
}
