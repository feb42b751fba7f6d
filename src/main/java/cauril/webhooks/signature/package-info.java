/// Creates and verifies the `Cauril-Signature` header. It depends only on the JDK.
@NullMarked
package cauril.webhooks.signature;

import org.jspecify.annotations.NullMarked;
