"""As much of Hearken 0.2.0's rules as it takes to freeze its results as it showed them.

They work on the stored JSON, and import nothing from `ml`, whose rules move on. Never edit them.
"""

from typing import Any

Json = dict[str, Any]
