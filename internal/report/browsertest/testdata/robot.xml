<root BTCPP_format="4"><BehaviorTree ID="robot"><Drive goal="{goal}"/></BehaviorTree></root>
