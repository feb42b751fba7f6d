/// Binds `data.object` to application types.
///
/// JSON-B creates the objects, but it silently substitutes defaults and truncates values. Therefore a `Normalizer`
/// first validates the JSON against the Java type, and gives JSON-B only keys and values that it converts exactly.
@NullMarked
package cauril.webhooks.internal.json.binding;

import org.jspecify.annotations.NullMarked;
