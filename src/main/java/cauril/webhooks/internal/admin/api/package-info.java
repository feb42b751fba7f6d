/// The JSON API. Each component name of a response record, in snake case, is a documented key, so renaming one breaks
/// clients. The records are public because JSON-B serializes only public types.
@NullMarked
package cauril.webhooks.internal.admin.api;

import org.jspecify.annotations.NullMarked;
