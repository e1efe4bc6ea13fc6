"""An MLflow 2 trace."""

import mlflow

import plain_agent
import shop

mlflow.openai.autolog()
track_parcel = mlflow.trace(shop.track_parcel, span_type="TOOL")
mlflow.trace(lambda question: plain_agent.answer(question, track_parcel), name="answer")(shop.QUESTION)
trace = mlflow.get_trace(mlflow.get_last_active_trace_id()).to_dict()
# The tags name the user and the script's path.
trace["info"]["tags"] = {}
shop.write_json(trace, "mlflow-2.json")
