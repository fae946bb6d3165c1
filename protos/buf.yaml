version: v2
lint:
  use:
    - STANDARD
    - COMMENT_ENUM
    - COMMENT_ENUM_VALUE
    - COMMENT_FIELD
    - COMMENT_RPC
    - COMMENT_SERVICE
  except:
    # The compatible API fixes the names of services and enum values.
    - ENUM_VALUE_PREFIX
    - SERVICE_SUFFIX
    # Google's AIPs have standard methods return the resource itself.
    - RPC_REQUEST_RESPONSE_UNIQUE
    - RPC_RESPONSE_STANDARD_NAME
breaking:
  use:
    - FILE
  ignore:
    # Internal services, and what we only import.
    - afterturn/v1/fact_recall.proto
    - afterturn/v1/memory_ledger.proto
    - afterturn/v1/relay.proto
    - afterturn/v1/session_feed.proto
    - google
